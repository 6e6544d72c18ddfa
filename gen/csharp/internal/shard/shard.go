// Package shard joins a codec to an Ultima Online server: what sends its packets, and what hooks their ids.
package shard

import (
	"embed"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/model"
)

//go:embed support
var support embed.FS

const netState = "global::Server.Network.NetState"

// shard prints one output. The two targets share the codec, and differ in how they send and receive.
type shard struct{ *codec.Output }

// Generate writes the codec and its glue for one family of servers.
func Generate(s *model.Schema, options gen.Options, target codec.Target) ([]gen.File, error) {
	output, err := codec.New(s, options, target)
	if err != nil {
		return nil, err
	}
	g := &shard{output}
	files := []gen.File{g.TypesFile(), g.CodecFile()}
	if len(g.SentBy(model.FromServer)) > 0 {
		files = append(files, g.sendFile())
	}
	if len(g.SentBy(model.FromClient)) > 0 {
		files = append(files, g.handlersFile())
	}
	if glue, needed := g.glueFile(); needed {
		files = append(files, glue)
	}
	if options.SelfTest {
		files = append(files, g.selfTestFile())
	}
	return append(files, g.SupportFile(files)), nil
}

func (g *shard) selfTestFile() gen.File {
	if g.Target == codec.RunUO {
		return g.SelfTestFile(g.Sources(support, "runuo/SelfTest")...)
	}
	return g.SelfTestFile()
}

// glueFile joins the codec to the shard. It is apart so that RunUO's types, codec and support compile in any program.
func (g *shard) glueFile() (file gen.File, needed bool) {
	own := string(g.Target) + "/"
	var sources []string
	if len(g.SentBy(model.FromServer)) > 0 {
		sources = append(sources, "Refusals")
		if g.Target == codec.RunUO {
			sources = append(sources, own+"Base")
		}
	}
	if len(g.SentBy(model.FromClient)) > 0 {
		sources = append(sources, "Handlers", own+"Hooks")
	}
	if g.clientVersion() != nil {
		sources = append(sources, own+"ClientVersion")
	}
	if g.SetsContext() {
		sources = append(sources, "Follow")
	}
	p := g.FileWith(g.Sources(support, sources...))
	if len(g.Schema.Context) > 0 {
		g.contextOfConnection(p)
	}
	return p.File(g.Support("Shard") + ".cs"), len(sources)+len(g.Schema.Context) > 0
}
