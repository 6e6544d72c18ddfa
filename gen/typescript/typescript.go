// Package typescript is the typescript target: one module with the types, encoders and decoders of a binary schema.
package typescript

import (
	"fmt"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/codec"
	"github.com/pktgen/pktgen/gen/typescript/internal/selftest"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// Generate writes PROTOCOL.ts and, if it is asked for, PROTOCOL.selftest.ts.
func Generate(s *model.Schema, options gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	if s.Encoding.SelfDescribing() {
		return nil, fmt.Errorf("target typescript needs a binary schema, and %s is MessagePack (`encoding: %s`): use target go or messagepack", s.Name, s.Encoding)
	}
	selected, err := gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	shapes := shape.New(s, selected)
	files = []gen.File{{Name: s.Name + ".ts", Content: []byte(codec.Module(shapes))}}
	if options.SelfTest {
		files = append(files, selftest.File(shapes))
	}
	return files, nil
}

// Lowering returns the lowering that this target prints.
func Lowering(s *model.Schema) *lower.Lowering {
	return codec.Lowering(shape.New(s, gen.Selection{Packets: s.Packets}))
}
