package interp_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

type vector struct {
	Packet, From, Case, Why, Hex, Canonical string
	HexSourceGen                            string `json:"hex_sourcegen"`
	Fields                                  [][2]json.RawMessage
	Value                                   json.RawMessage
}

func (v vector) side() model.Direction {
	if v.From == "client" {
		return model.FromClient
	}
	return model.FromServer
}

func loadVectors(t *testing.T, name string) (file struct{ Vectors, Malformed, Accepted, Rejected, Maps []vector }) {
	t.Helper()
	compressed, err := os.Open("../../testdata/vectors/" + name + ".json.gz")
	require.NoError(t, err)
	defer compressed.Close()
	text, err := gzip.NewReader(compressed)
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(text).Decode(&file))
	require.NotEmpty(t, file.Vectors)
	return file
}

// flatten lists a value's numbers and texts by path, as the Orion vectors do.
func flatten(into map[string]string, path string, t model.Type, v model.Value) {
	if items, ok := v.(model.ListValue); ok {
		for i, item := range items {
			flatten(into, fmt.Sprintf("%s[%d]", path, i), t.(*model.List).Item, item)
		}
	} else if fields, ok := v.(*model.StructValue); ok {
		for i, member := range model.RecordOf(t).Members {
			flatten(into, strings.TrimPrefix(path+"."+member.Name, "."), member.Type, fields.Members[i])
		}
	} else if text, ok := v.(model.TextValue); ok {
		into[path] = string(text)
	} else if v != nil {
		into[path] = model.NumOf(v).String()
	}
}

var removedAura = regexp.MustCompile(`^items(\[\d+\])\.(\w+)$`)

// orionFields gives a vector's fields as the schema names and splits them.
func orionFields(t *testing.T, v vector) map[string]string {
	fields := map[string]string{}
	for _, field := range v.Fields {
		var name, text string
		var n uint32
		require.NoError(t, json.Unmarshal(field[0], &name))
		if json.Unmarshal(field[1], &text) != nil {
			text = string(field[1])
			_ = json.Unmarshal(field[1], &n) // only the words that are split below need it, and they fit
		}
		switch {
		case name == "version":
			for i, part := range []string{"build", "revision", "minor", "major"} {
				fields[part] = fmt.Sprint(byte(n >> (8 * i)))
			}
		case name == "shape":
			fields["shape"], fields["style"] = fmt.Sprint(n&0xFFFF), fmt.Sprint(n>>16)
		case name == "count" && v.Packet == "RemoveCustomGraphic":
			fields["clearAll"] = fmt.Sprint(n / 0xFFFF)
		case name == "count" || strings.HasSuffix(name, "Count"):
		case v.Packet == "RemoveItemAura":
			fields[removedAura.ReplaceAllString(name, "${2}s$1")] = text
		default:
			fields[name] = text
		}
	}
	return fields
}

func TestOrionVectors(t *testing.T) {
	c := load(t, "../../schema/orion.yaml")
	seen := map[*model.Packet]bool{}
	for _, v := range loadVectors(t, "orion").Vectors {
		m, err := c.Decode(v.side(), unhex(t, v.Hex))
		require.NoError(t, err, v.Hex)
		assert.Equal(t, v.Packet, strings.TrimSuffix(m.Packet.Name, "Request"))
		seen[m.Packet] = true

		got := map[string]string{}
		flatten(got, "", &model.Struct{Record: m.Packet.Record}, m.Value)
		delete(got, "frame")
		assert.Equal(t, orionFields(t, v), got, v.Hex)

		value := string(interp.AppendValue(nil, &model.Struct{Record: m.Packet.Record}, m.Value))
		written, err := c.Encode(message(t, c, m.Packet.Name, value))
		require.NoError(t, err)
		assert.Equal(t, unhex(t, v.Hex), written)
	}
	assert.Len(t, seen, 27)
	for _, p := range c.Schema.Packets {
		assert.NotEmpty(t, p.Examples, p.Name)
	}
}

func TestOrionMalformed(t *testing.T) {
	c := load(t, "../../schema/orion.yaml")
	var got []string
	for _, v := range loadVectors(t, "orion").Malformed {
		_, err := c.Decode(v.side(), unhex(t, v.Hex))
		got = append(got, where(t, err))
	}
	assert.Equal(t, []string{
		"truncated id@0", "truncated length@1", "bad value length@1", "bad value length@1", "bad value length@1",
		"truncated length@1", "truncated runDelay@9", "truncated flags@7", "trailing bytes @11", "truncated scriptGroupFlags@15",
		"truncated major@7", "truncated ranges@11", "truncated ranges@9", "truncated replaces@10", "truncated mode@10",
		"truncated speed@11", "truncated timeout@13", "trailing bytes @20", "truncated text@15", "truncated text@15",
		"truncated moveMode@23", "bad value textType@15", "truncated reverse@54", "truncated colorStages@38", "truncated iconColor@41",
		"bad value type@8", "trailing bytes @10", "truncated serials@8", "truncated z@13", "truncated images[0].link@17",
		"truncated indexes@8", "trailing bytes @10", "truncated content@7", "truncated items@11",
	}, got)
}

var csharpName = regexp.MustCompile(`[{,]\s*"[A-Z]\w*":`)

// schemaNames starts each member's name with a small letter.
func schemaNames(value json.RawMessage) string {
	return csharpName.ReplaceAllStringFunc(string(value), func(key string) string {
		first := strings.IndexByte(key, '"') + 1
		return key[:first] + strings.ToLower(key[first:first+1]) + key[first+1:]
	})
}

func TestDeathRoomVectors(t *testing.T) {
	c := load(t, "../../schema/deathroom.yaml")
	file := loadVectors(t, "deathroom")
	accepts := func(v vector, input, canonical string) {
		got, err := c.Decode(model.FromBoth, unhex(t, input))
		require.NoError(t, err, v.Case)
		want := message(t, c, v.Packet, schemaNames(v.Value))
		assert.True(t, want.Packet == got.Packet && model.EqualValues(want.Value, got.Value), "%s: %.300s", v.Case, interp.AppendJSON(nil, got))
		written, err := c.Encode(want)
		require.NoError(t, err)
		assert.Equal(t, unhex(t, canonical), written, v.Case)
	}
	for _, v := range file.Vectors {
		accepts(v, v.Hex, v.Hex)
		accepts(v, v.HexSourceGen, v.Hex)
	}
	require.NotEmpty(t, file.Accepted)
	for _, v := range file.Accepted {
		if v.Packet != "" {
			accepts(v, v.Hex, v.Canonical)
			continue
		}
		_, err := c.Decode(model.FromBoth, unhex(t, v.Hex))
		assert.Contains(t, where(t, err), "unknown opcode", v.Case)
	}

	places := map[string]string{}
	for _, v := range file.Rejected {
		_, err := c.Decode(model.FromBoth, unhex(t, v.Hex))
		places[v.Case] = where(t, err)
	}
	assert.Subset(t, places, map[string]string{
		"envelope of 3":                "bad value @0",
		"union key above int":          "bad value opcode@1",
		"nil for a vector in a player": "bad value playerStates[0].position@8",
		"string for float":             "bad value direction.x@5",
		"int -2147483649":              "bad value healthAmount@4",
		"cut float":                    "truncated direction.z@15",
		"list of 4294967295":           "truncated playerStates@3",
		"string of 2147483647 bytes":   "truncated username@3",
	})
}

func TestMapVectors(t *testing.T) {
	c := load(t, "testdata/msgpack.yaml")
	record := &model.Struct{Record: c.Schema.Packets[0].Record}
	byCase := map[string]vector{}
	for _, v := range loadVectors(t, "deathroom").Maps {
		byCase[v.Case] = v
		m, err := c.Decode(model.FromClient, unhex(t, "9200"+v.Hex))
		require.NoError(t, err, v.Case)
		got := interp.AppendValue(nil, record, m.Value)
		assert.JSONEq(t, strings.ToLower(string(v.Value)), strings.ToLower(string(got)), v.Case)
		written, err := c.Encode(m)
		require.NoError(t, err)
		if v.Case == "same entries in sorted order" || v.Case == "16 entries" {
			assert.Equal(t, unhex(t, "9200"+v.Hex), written, v.Case)
		}
	}
	unsorted, err := c.Decode(model.FromClient, unhex(t, "9200"+byCase["insertion order, not sorted"].Hex))
	require.NoError(t, err)
	written, err := c.Encode(unsorted)
	require.NoError(t, err)
	assert.Equal(t, unhex(t, "9200"+byCase["same entries in sorted order"].Hex), written)
}
