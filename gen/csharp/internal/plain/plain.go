// Package plain is the csharp target: a codec with a stream reader and ToString, for Unity and any other .NET.
package plain

import (
	"embed"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/model"
)

//go:embed support
var support embed.FS

// Generate writes the codec and what a program without a shard needs beside it.
func Generate(s *model.Schema, options gen.Options) ([]gen.File, error) {
	g, err := codec.New(s, options, codec.Plain)
	if err != nil {
		return nil, err
	}
	files := []gen.File{g.TypesFile(), g.CodecFile(), textFile(g)}
	if !s.Datagram {
		files = append(files, g.FileWith(g.Sources(support, "Reader")).File(g.Support("Reader")+".cs"))
	}
	if options.SelfTest {
		files = append(files, g.SelfTestFile())
	}
	return append(files, g.SupportFile(files)), nil
}
