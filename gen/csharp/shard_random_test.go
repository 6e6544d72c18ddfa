package csharp

import (
	"slices"
	"testing"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

func TestShardRandomSchemasCompileAndAgreeWithTheInterpreter(t *testing.T) {
	t.Parallel()
	const schemasToABuild, valuesToASchema, movesToAStruct = 20, 100, 20
	eachTarget(t, func(t *testing.T, shard testShard) {
		for seeds := range slices.Chunk(schematest.Seeds(12), schemasToABuild) {
			var schemas []*model.Schema
			var exchanges []exchange
			for _, seed := range seeds {
				s := script{schema: schematest.New(t, model.Binary, seed).Schema}
				s.selfTest()
				s.exerciseAll(valuesToASchema)
				s.exerciseChanges(movesToAStruct)
				schemas, exchanges = append(schemas, s.schema), append(exchanges, s.exchanges...)
			}
			runExchanges(t, shard.toolchain.Compile(t, shard.driverBuild(t, schemas...)), shard.answerable(exchanges))
		}
	})
}
