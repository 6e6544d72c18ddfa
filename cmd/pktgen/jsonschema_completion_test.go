package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/source"
)

// schemaNode is the part of a JSON Schema that completion reads.
type schemaNode struct {
	Ref                     string `json:"$ref"`
	Type                    json.RawMessage
	Enum                    []any
	AnyOf, AllOf            []*schemaNode
	Then                    *schemaNode
	Properties, Definitions map[string]*schemaNode
	AdditionalProperties    json.RawMessage
}

// offers returns the values that yaml-language-server completes at n. It goes through anyOf and allOf, but not through if.
func (root *schemaNode) offers(n *schemaNode) []any {
	if n.Ref != "" {
		return root.offers(root.Definitions[strings.TrimPrefix(n.Ref, "#/definitions/")])
	}
	values := append([]any(nil), n.Enum...)
	if strings.Contains(string(n.Type), "null") {
		values = append(values, nil)
	}
	for _, inner := range append(n.AnyOf, n.AllOf...) {
		values = append(values, root.offers(inner)...)
	}
	return values
}

func TestJSONSchemaLetsAnEditorCompleteTypes(t *testing.T) {
	var root, fieldType schemaNode
	require.NoError(t, json.Unmarshal(source.JSONSchema(), &root))
	require.NoError(t, json.Unmarshal(root.Definitions["field"].Then.AdditionalProperties, &fieldType))
	options := root.Definitions["typeWithOptions"].Properties
	for place, n := range map[string]*schemaNode{
		"a field": &fieldType, "type": options["type"], "list": options["list"], "map": options["map"], "to": options["to"],
		"a union's tag": root.Definitions["union"].Properties["tag"],
	} {
		assert.Subset(t, root.offers(n), []any{"u8", "i64", "f32", "bool", "utf8", "string", "bytes", "guid", "any"}, place)
		assert.NotContains(t, root.offers(n), nil, place)
	}
	assert.Subset(t, root.offers(options["count"]), []any{"u8", "u16", "varint"})
	assert.NotContains(t, root.offers(options["count"]), nil)
}

// The server offers a block's keys only while what has been typed is valid as that block.
func TestJSONSchemaTakesABlockThatIsBegun(t *testing.T) {
	validate := editorCheck(t)
	const head = "pktgen: 1\nprotocol: p\nstructs:\n  S:\n    fields:\n      - if: (a or b)\n"
	assert.NoError(t, validate([]byte(head)))
	assert.Error(t, validate([]byte(head+"        else: []\n")))
}
