package golang_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

const helpersFile = "wire.gen.go"

var (
	allExtras       = gen.Extras{Stream: true, Values: true, JSON: true}
	standardLibrary = importer.Default()
)

// unreachedHelpers type-checks an output, and returns the helpers that neither its other files nor its API lead to.
func unreachedHelpers(t *testing.T, output []gen.File) (unreached []string) {
	t.Helper()
	positions := token.NewFileSet()
	var files []*ast.File
	var pending, helpers []ast.Decl
	for _, file := range output {
		if strings.HasSuffix(file.Name, "_test.go") {
			continue
		}
		parsed, err := parser.ParseFile(positions, file.Name, file.Content, parser.SkipObjectResolution)
		require.NoError(t, err)
		files = append(files, parsed)
		for _, decl := range parsed.Decls {
			if names := declaredBy(decl); file.Name != helpersFile || len(names) == 0 || token.IsExported(names[0]) {
				pending = append(pending, decl)
			} else {
				helpers = append(helpers, decl)
			}
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	pkg, err := (&types.Config{Importer: standardLibrary}).Check("output", positions, files, info)
	require.NoError(t, err)

	for i := 0; i < len(pending); i++ {
		for node := range ast.Preorder(pending[i]) {
			ident, _ := node.(*ast.Ident)
			if used := info.Uses[ident]; used != nil && used.Pkg() == pkg {
				if j := slices.IndexFunc(helpers, func(h ast.Decl) bool { return h.Pos() <= used.Pos() && used.Pos() < h.End() }); j >= 0 {
					pending, helpers = append(pending, helpers[j]), slices.Delete(helpers, j, j+1)
				}
			}
		}
	}
	for _, decl := range helpers {
		unreached = append(unreached, declaredBy(decl)...)
	}
	return unreached
}

func declaredBy(decl ast.Decl) (names []string) {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return []string{function.Name.Name}
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			names = append(names, spec.Names[0].Name)
		}
	}
	return names
}

func TestEveryCopiedHelperIsReached(t *testing.T) {
	gotest.SkipIfShort(t)
	var schemas []*model.Schema
	for _, path := range []string{
		everyConstruct, "testdata/shop.yaml", "testdata/rare.yaml", "../../schema/orion.yaml", "../../schema/deathroom.yaml", "../../schema/litenetlib.yaml",
		"../../examples/protocols/a2s.yaml", "../../examples/protocols/modbus.yaml", "../../examples/protocols/mqtt.yaml", "../../examples/protocols/minecraft.yaml",
	} {
		schemas = append(schemas, loadSchema(t, path))
	}
	for seed := range uint64(12) {
		schemas = append(schemas, schematest.New(t, model.Binary, seed).Schema, schematest.New(t, model.MessagePack, seed).Schema)
	}
	for _, s := range schemas {
		first := []string{s.Packets[0].Name}
		for _, options := range []gen.Options{{}, {With: allExtras}, {Packets: first}, {Packets: first, With: allExtras}} {
			files, err := golang.Generate(s, options)
			if err != nil {
				require.ErrorIs(t, err, golang.ErrNameClash)
				continue
			}
			assert.Empty(t, unreachedHelpers(t, files), "%s with %+v", s.Name, options)
		}
	}
}

// A branch of a helper may name another helper, which the compiler then finds in use though no packet gets there.
func TestAFeatureBringsItsOwnHelpersAndNoOthers(t *testing.T) {
	const opcode = "id: {type: u8, role: opcode}"
	binary := func(top, frame, field string) string {
		return fmt.Sprintf("%sframes: {main: [%s]}, packets: {P: {from: both, opcode: 1, fields: [x: %s]}}", top, frame, field)
	}
	inFrame := func(length string) string { return binary("", opcode+", "+length, "u8") }
	inField := func(field string) string { return binary("", opcode, field) }
	packed := func(top, field string) string {
		return fmt.Sprintf("encoding: msgpack, %spackets: {P: {from: both, opcode: 1, fields: [x: %s]}}", top, field)
	}
	schemas := map[string]string{
		"bare":           inField("u8"),
		"length":         inFrame("n: {type: u16, role: length}"),
		"limited length": inFrame("n: {type: u16, role: length, max: 100}"),
		"varint length":  inFrame("n: {type: u32, stored: varint, role: length}"),
		"bits of length": inFrame("{split: u16, into: [n: {mask: 0x0FFF, role: length}, y: {mask: 0xF000}]}"),
		"varint":         inField("{type: u32, stored: varint}"),
		"datagram":       binary("datagram: true, ", opcode, "u8"),
		"utf8":           inField("utf8"),
		"utf16":          inField("utf16le"),
		"code page":      inField("cp1251"),
		"zlib":           inField("u8, {size: u16, fields: [{zlib: u16, fields: [y: u8]}]}"),
		"packed":         packed("", "u8"),
		"packed text":    packed("", "string"),
		"packed map":     packed("", "{map: u8, to: u8}"),
		"lz4":            packed("compression: lz4, ", "u8"),
	}
	users := map[string][]string{
		"statedSize":    {"bits of length", "length", "limited length", "varint length"},
		"lengthLimits":  {"limited length"},
		"refusedSize":   {"limited length"},
		"gatherBits":    {"bits of length"},
		"readVarint":    {"varint", "varint length"},
		"varintEnd":     {"varint length"},
		"missedVarint":  {"varint length"},
		"nextDatagram":  {"datagram"},
		"decodeUTF8":    {"utf8"},
		"unitOrder":     {"utf16"},
		"codePage":      {"code page"},
		"compress/zlib": {"zlib"},
		"textBytes":     {"packed text"},
		"sortedMap":     {"packed map"},
		"lz4Table":      {"lz4"},
		"valueBlock":    nil,
		"crcTable":      nil,
		"//only:":       nil,
	}
	found := map[string][]string{}
	for name, text := range schemas {
		var diags diag.List
		s := check.Schema(name+".yaml", []byte("{pktgen: 1, protocol: small, "+text+"}"), &diags)
		require.NoError(t, diags.Err())
		files, err := golang.Generate(s, gen.Options{With: allExtras})
		require.NoError(t, err)
		if !testing.Short() {
			assert.Empty(t, unreachedHelpers(t, files), name)
		}
		copied := files[slices.IndexFunc(files, func(f gen.File) bool { return f.Name == helpersFile })]
		for helper := range users {
			if strings.Contains(string(copied.Content), helper) {
				found[helper] = append(found[helper], name)
			}
		}
	}
	for helper, want := range users {
		assert.ElementsMatch(t, want, found[helper], helper)
	}
}
