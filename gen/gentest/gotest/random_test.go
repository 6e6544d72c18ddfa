package gotest_test

import (
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// Whatever the checker accepts must compile, vet, pass its own tests and agree with the interpreter.
func TestRandomSchemas(t *testing.T) {
	gotest.SkipIfShort(t)
	for _, encoding := range []model.Encoding{model.Binary, model.MessagePack} {
		t.Run(encoding.String(), func(t *testing.T) {
			t.Parallel()
			sources := randomSources(t, encoding)
			for batch := range slices.Chunk(sources, 20) {
				t.Run(fmt.Sprint(batch[0].Schema.Name, "-", batch[len(batch)-1].Schema.Name), func(t *testing.T) {
					gotest.CompileAndCompare(t, batch...)
				})
			}
		})
	}
}

func randomSources(t *testing.T, encoding model.Encoding) (sources []gotest.Source) {
	for _, s := range schematest.Fewest(t, encoding, ownNames(t, encoding)) {
		source := gotest.Source{Schema: s.Schema, Text: s.Text}
		if os.Getenv(schematest.SeedsVariable) != "" || s.Seed == 1 {
			source.Alone = []string{s.Packets[s.Seed%uint64(len(s.Packets))].Name}
		}
		sources = append(sources, source)
	}
	return sources
}

// ownNames returns the ends of the identifiers that generated code brings along. A
// schema that takes them as names is the likeliest to collide with one.
func ownNames(t *testing.T, encoding model.Encoding) []string {
	found := map[string]bool{}
	for seed := range uint64(2) {
		files, err := golang.Generate(schematest.Named(t, encoding, seed, strings.Fields("qa qb qc qd qe qf")).Schema, gen.Options{})
		require.NoError(t, err)
		for _, file := range files {
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile(file.Name, -1, len(file.Content)), file.Content, nil, 0)
			for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
				if kind != token.IDENT || strings.ContainsAny(text, "qQ") {
					continue
				}
				for words := names.Words(text); len(words) > 0; words = words[1:] {
					found[strings.Join(words, "")] = true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(name string) bool { return name[0] <= '9' })
}
