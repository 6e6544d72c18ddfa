// Show prints the operations of a packet, and of the records that it holds, as text. With no packet it prints dispatch.
// With no target it runs no pass.
//
//	go run ./gen/lower/show [-target go|csharp|typescript] SCHEMA [PACKET]
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

var targets = map[string]func(*model.Schema) *lower.Lowering{
	"go":         golang.Lowering,
	"csharp":     csharp.Lowering,
	"typescript": typescript.Lowering,
	"": func(s *model.Schema) *lower.Lowering {
		return lower.New(s.Packets, lower.Target{MaxLength: math.MaxInt32, MeasuresText: true})
	},
}

func main() {
	target := flag.String("target", "", "run the passes of `go, csharp or typescript`")
	flag.Parse()
	text, err := show(*target, flag.Arg(0), flag.Arg(1))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(text)
}

func show(target, schema, packet string) (_ string, err error) {
	defer model.Catch(&err)
	if targets[target] == nil || schema == "" {
		return "", errors.New("usage: show [-target go|csharp|typescript] SCHEMA [PACKET]")
	}
	var diags diag.List
	s := source.Load(schema, diag.Pos{}, &diags)
	switch {
	case s == nil:
		return "", diags.Err()
	case s.Encoding.SelfDescribing():
		return "", fmt.Errorf("%s is %s, and only a binary schema is lowered", schema, s.Encoding)
	case packet == "":
		return dispatch(s, model.FromServer) + "\n" + dispatch(s, model.FromClient), nil
	case s.Packet(packet) == nil:
		return "", fmt.Errorf("%s has no packet %s", schema, packet)
	}
	return functions(targets[target](s), s, s.Packet(packet)), nil
}

func dispatch(s *model.Schema, side model.Direction) string {
	return "from the " + side.String() + "\n" + lower.Text(lower.Dispatch(s.Dispatch(side), nil))
}

func functions(lowering *lower.Lowering, s *model.Schema, p *model.Packet) string {
	keys := []lower.Key{lower.Whole(lower.Decode, p), lower.Whole(lower.Encode, p)}
	if lowering.MeasuresText && !p.Compressed {
		keys = append(keys, lower.Whole(lower.Size, p))
	}
	for _, h := range p.Headers {
		if lower.FramingOf(s, h).By == lower.ByContent {
			keys = append(keys, lower.InStream(lower.Skim, h))
		}
	}
	var texts []string
	for i := 0; i < len(keys); i++ {
		f := lowering.Func(keys[i])
		texts = append(texts, f.String())
		for _, callee := range lower.Callees(f.Body) {
			if !slices.Contains(keys, callee) {
				keys = append(keys, callee)
			}
		}
	}
	return strings.Join(texts, "\n")
}
