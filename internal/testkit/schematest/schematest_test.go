package schematest_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

func unreached(schemas []*model.Schema) []string {
	left := schematest.Unreached(schemas...)
	if schemas[0].Encoding == model.Binary {
		left = append(left, schematest.UnreachedUses(schemas...)...)
		for _, width := range schematest.UnreachedWidths(schemas...) {
			left = append(left, fmt.Sprint(width, " bits"))
		}
	}
	return left
}

func TestCheckAcceptsRandomSchemasAndTheyReachEveryConstruct(t *testing.T) {
	for _, encoding := range []model.Encoding{model.Binary, model.MessagePack} {
		var schemas []*model.Schema
		var texts []byte
		isChosen := os.Getenv(schematest.SeedsVariable) != ""
		for _, seed := range schematest.Seeds(100) {
			if !isChosen && len(schemas) >= 30 && len(unreached(schemas)) == 0 {
				break
			}
			t.Run(fmt.Sprint(encoding, seed), func(t *testing.T) {
				s := schematest.New(t, encoding, seed)
				assert.Equal(t, encoding, s.Encoding)
				assert.NotEmpty(t, s.Packets)
				schemas, texts = append(schemas, s.Schema), append(texts, s.Text...)
			})
		}
		if !isChosen && len(schemas) >= 30 {
			assert.Empty(t, unreached(schemas))
			assert.True(t, bytes.Contains(texts, []byte("Alias0q")), "no schema has aliases, which a model does not show")
		}
	}
}

func TestOneSeedGivesOneSchema(t *testing.T) {
	first := schematest.New(t, model.Binary, 1).Text
	assert.Equal(t, first, schematest.New(t, model.Binary, 1).Text)
	assert.NotEqual(t, first, schematest.New(t, model.Binary, 2).Text)
}

func TestSeeds(t *testing.T) {
	for value, want := range map[string][]uint64{"": {1, 2}, "7": {7}, "10-12": {10, 11, 12}} {
		t.Setenv(schematest.SeedsVariable, value)
		assert.Equal(t, want, schematest.Seeds(2))
	}
}
