package main_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/target"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// editorCheck returns what an editor would say about a YAML file.
func editorCheck(t *testing.T) func(text []byte) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source.JSONSchema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource(source.JSONSchemaName, document))
	compiled, err := compiler.Compile(source.JSONSchemaName)
	require.NoError(t, err)
	return func(text []byte) error {
		return compiled.Validate(asEditorsSeeIt(syntax.Parse("f", text, new(diag.List))))
	}
}

var coreDecimal = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)

// asEditorsSeeIt gives scalars the types of YAML 1.2's core schema, as yaml-language-server does.
func asEditorsSeeIt(n *syntax.Node) any {
	switch n.Kind {
	case syntax.Null:
		return nil
	case syntax.Sequence:
		items := []any{}
		for _, item := range n.Items {
			items = append(items, asEditorsSeeIt(item))
		}
		return items
	case syntax.Mapping:
		object := map[string]any{}
		for _, pair := range n.Pairs {
			object[pair.Key.Text] = asEditorsSeeIt(pair.Value)
		}
		return object
	case syntax.Scalar:
	}
	if n.Quoted {
		return n.Text
	}
	if strings.EqualFold(n.Text, "true") || strings.EqualFold(n.Text, "false") {
		return strings.EqualFold(n.Text, "true")
	}
	if hex, err := strconv.ParseUint(strings.TrimPrefix(n.Text, "0x"), 16, 64); err == nil && strings.HasPrefix(n.Text, "0x") {
		return hex
	}
	if number, err := strconv.ParseFloat(n.Text, 64); err == nil && coreDecimal.MatchString(n.Text) {
		return number
	}
	return n.Text
}

// embedded finds schemas and config files, alone or inside Markdown, txtar archives and Go's raw strings.
var embedded = regexp.MustCompile("(?s)pktgen: 1\n.*?(\n-- |`|$)")

func TestJSONSchemaAcceptsEveryValidFileInTheRepository(t *testing.T) {
	validate, accepted := editorCheck(t), 0
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "generated") {
			return fs.SkipDir
		}
		extension := filepath.Ext(path)
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".md", ".txtar", ".go"}, extension) {
			return err
		}
		content, err := os.ReadFile(path)
		texts := [][]byte{content}
		if extension != ".yaml" {
			texts = embedded.FindAll(content, -1)
		}
		for _, text := range texts {
			text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("-- ")), []byte("`"))
			var asConfig diag.List
			config.Parse(path, text, &asConfig)
			if asConfig.Errors() == 0 || (check.Options{Import: source.Importer(source.Read)}).Schema(path, text, new(diag.List)) != nil {
				assert.NoError(t, validate(text), path)
				accepted++
			}
		}
		return err
	}))
	assert.Greater(t, accepted, 10)
}

func TestJSONSchemaAcceptsRandomSchemas(t *testing.T) {
	validate := editorCheck(t)
	for _, encoding := range []model.Encoding{model.Binary, model.MessagePack} {
		for seed := range uint64(40) {
			assert.NoError(t, validate(schematest.Text(encoding, seed)), "%s %d", encoding, seed)
		}
	}
}

func TestJSONSchemaRefusesSlips(t *testing.T) {
	validate := editorCheck(t)
	const valid = "pktgen: 1\nprotocol: p\npackets:\n  A:\n    from: server\n    opcode: 0x01\n    fields:\n      - a: {type: u8, max: 9}\n      - {if: a, then: []}\n"
	require.NoError(t, validate([]byte(valid)))
	for right, wrong := range map[string]string{
		"pktgen: 1": "pktgen: 2", "fields": "Fields", "server": "shard", "0x01": "1x", "max": "maximum", "type: u8, ": "", "then": "than",
	} {
		assert.Error(t, validate([]byte(strings.Replace(valid, right, wrong, 1))), wrong)
	}
}

func TestJSONSchemaRefusesSlipsInBits(t *testing.T) {
	validate := editorCheck(t)
	const valid = `pktgen: 1
protocol: p
maxSize: 64 KiB
structs:
  S: {value: true, bits: msb, fields: [x: {type: f32, stored: i18, step: 0.5, clamp: true, near: 10}]}
packets:
  A: {from: server, opcode: 1, maxSize: 1200, fields: [{bits: lsb, fields: [s: {list: {changes: S}, count: u5, array: false}]}]}
`
	require.NoError(t, validate([]byte(valid)))
	for _, slip := range [][2]string{
		{"msb", "big"}, {"lsb", "low"}, {"i18", "i1"}, {"i18", "u65"}, {"0.5", "0"}, {"clamp: true", "clamp: max"},
		{"near: 10", "near: 1"}, {"near: 10", "near: 63"}, {"changes", "change"}, {"maxSize: 1200", "maxsize: 1200"}, {"lsb, fields", "lsb, into"},
	} {
		assert.Error(t, validate([]byte(strings.Replace(valid, slip[0], slip[1], 1))), slip[1])
	}
}

func TestJSONSchemaKnowsEveryTargetAndOption(t *testing.T) {
	var document struct {
		Definitions map[string]struct {
			Properties map[string]struct {
				Description string
				Ref         string `json:"$ref"`
				Enum        []any
			}
		}
	}
	require.NoError(t, json.Unmarshal(source.JSONSchema(), &document))
	for name, definition := range document.Definitions {
		for key, property := range definition.Properties {
			assert.NotEmpty(t, property.Description+property.Ref, "%s.%s has no hover text", name, key)
		}
	}
	output := document.Definitions["output"].Properties
	assert.Subset(t, output["target"].Enum, target.Names())
	for _, option := range target.Options {
		assert.Contains(t, output, string(option))
	}
}

func TestJSONSchemaRefusesSlipsInExpressionsAndUnions(t *testing.T) {
	validate := editorCheck(t)
	const valid = `pktgen: 1
protocol: p
frames:
  up: {from: client, fields: [id: {type: u8, role: opcode}], trailer: [sum: {type: u16, checksum: sum16}]}
types:
  Halves:
    type: u16
    wire: [low: {type: u8, is: value % 200}, {if: low > 0, then: [high: {type: u8, is: value / 200}]}]
    value: low + high * 200
unions:
  Shape: {tag: u8, cases: {0: Dot, line: Line}}
packets:
  A:
    from: client
    opcode: 1
    sets: {state: next + 1}
    fields:
      - n: {type: u32, stored: Halves, is: len(cells)}
      - cells: {list: guid, count: (n + 1) * 2}
      - shape: {type: Shape, tag: kind, nullable: true}
`
	require.NoError(t, validate([]byte(valid)))
	for _, slip := range [][2]string{
		{"from: client,", "from: up,"}, {"sum16", "sum17"}, {"wire", "wires"}, {"cases", "case"}, {"{state: next + 1}", "state"},
		{"is: len(cells)", "is: [cells]"}, {"list: guid", "list: List<guid>"}, {"list: guid", "list: guid?"}, {"count", "length"},
		{"stored: Halves", "wire: [], value: 0"}, {"    value: low + high * 200\n", ""}, {"    type: u16\n", "    type: u16\n    count: 2\n"},
		{"- n: {", "- name: n\n        type: {"},
	} {
		assert.Error(t, validate([]byte(strings.Replace(valid, slip[0], slip[1], 1))), slip[1])
	}
}
