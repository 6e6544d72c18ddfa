package check_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// checked insists that a schema is either accepted or refused with a place.
func checked(t *testing.T, text []byte) *model.Schema {
	var diags diag.List
	s := check.Schema("fuzz.yaml", text, &diags)
	require.Equal(t, s == nil, diags.Errors() > 0)
	for _, d := range diags.All() {
		require.Positive(t, d.Pos.Line, d.Message)
	}
	return s
}

// requireRoundTrips holds an accepted schema to the promise that its values come back from their bytes.
func requireRoundTrips(t *testing.T, s *model.Schema) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, p := range s.Packets {
		c, ok := sample.Random(random, s, p)
		if !ok {
			continue
		}
		codec := interp.Codec{Schema: s, Context: c.Context}
		spoiled := sample.Spoil(random, p, c.Value)
		if data, err := codec.Encode(interp.Message{Packet: p, Value: spoiled}); err == nil {
			value, err := codec.ForValue(p, spoiled).DecodeAs(p, data)
			require.NoError(t, err, "%s: %X", p.Name, data)
			again, err := codec.Encode(interp.Message{Packet: p, Value: value})
			require.NoError(t, err)
			if !sample.IsInexact(p) {
				require.Equal(t, data, again, p.Name)
			}
		}
	}
}

func FuzzSchema(f *testing.F) {
	files, err := filepath.Glob("testdata/*.yaml")
	require.NoError(f, err)
	for _, file := range append(files, "../../schema/deathroom.yaml", "../interp/testdata/formulas.yaml") {
		text, err := os.ReadFile(file)
		require.NoError(f, err)
		f.Add(text)
	}
	for seed := range uint64(4) {
		f.Add(schematest.Text(model.Binary, seed))
		f.Add(schematest.Text(model.MessagePack, seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if s := checked(t, text); s != nil {
			requireRoundTrips(t, s)
		}
	})
}

func withCondition(condition string) []byte {
	return []byte(`
pktgen: 1
protocol: test
context: {client: {type: version, default: 7.0}, mode: {type: Key, default: serial}, debug: {type: bool, default: false}}
frames: {main: [id: {type: u8, role: opcode}]}
enums: {Key: {type: u8, values: {graphic: 0, serial: 1}}}
flags: {Style: {type: u64, values: {bold: 1, wide: 0x8000000000000000}}}
packets:
  A:
    from: both
    opcode: 1
    fields: [a: u8, b: i16, c: u64, on: bool, key: Key, style: Style, {if: ` + strconv.Quote(condition) + `, then: [x: u8]}]
`)
}

func FuzzCondition(f *testing.F) {
	for _, seed := range []string{
		"a == 1 and not on", "(b < -3 or c & 0xFF >= a) and client >= 6.0.1.7", "style & wide", "key != Key.serial",
		"debug == true or mode == graphic", "a && b", "1 < 2", "not not (((on)))",
		"a * b / 3 % -c > 1", "(a << 60 | c >> b ^ 1) != 0", "(a if on else -b) + ones(style) == 2", "a and (b > 0) + on / a",
	} {
		f.Add(seed)
	}
	when := func(s *model.Schema) string {
		items := s.Packets[0].Items
		return items[len(items)-1].(*model.Choice).Arms[0].When.String()
	}
	f.Fuzz(func(t *testing.T, condition string) {
		if !utf8.ValidString(condition) || len(condition) > 60 {
			checked(t, withCondition(condition))
			return
		}
		s := checked(t, withCondition(condition))
		if s == nil {
			return
		}
		requireRoundTrips(t, s)
		// What the docs and diff print must mean the same when it is read again.
		again := checked(t, withCondition(when(s)))
		require.NotNil(t, again, when(s))
		require.Equal(t, when(s), when(again))
	})
}
