package sample

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func formulas(t *testing.T) *model.Schema {
	t.Helper()
	text, err := os.ReadFile("testdata/formulas.yaml")
	require.NoError(t, err)
	return load(t, text)
}

// shapes notes each member that some values have, and each that is null or a case of a union.
func shapes(p *model.Packet, cases []Case, seen map[string]bool) {
	for _, c := range cases {
		walkStructs(nil, &model.Struct{Record: p.Record}, c.Value, func(open stack) {
			r, v := open[len(open)-1].record, open[len(open)-1].value
			seen[r.Name] = true
			for i, m := range r.Members {
				if v.Members[i] != nil {
					seen[fmt.Sprint(r.Name, ".", m.Name, model.EqualValues(v.Members[i], model.NullValue{}))] = true
				}
			}
		})
	}
}

func TestBranchesReachWhatFormulasGuard(t *testing.T) {
	s, seen := formulas(t), map[string]bool{}
	records := s.Structs
	for _, p := range s.Packets {
		cases := Branches(s, p)
		assert.Equal(t, cases, Branches(s, p), "%s is not repeatable", p.Name)
		shapes(p, cases, seen)
		records = append(records[:len(records):len(records)], p.Record)
		for _, c := range cases {
			assert.Less(t, len(c.Bytes), 2000, p.Name)
		}
	}
	for _, r := range records {
		assert.True(t, seen[r.Name], r.Name)
		for _, m := range r.Members {
			_, isNullable := m.Type.(*model.Nullable)
			assert.True(t, seen[fmt.Sprint(r.Name, ".", m.Name, false)], "%s.%s", r.Name, m.Name)
			assert.Equal(t, isNullable, seen[fmt.Sprint(r.Name, ".", m.Name, true)], "null in %s.%s", r.Name, m.Name)
		}
	}
}

func TestRandomValuesSatisfyFormulasAndSpoiledOnesBreakThem(t *testing.T) {
	s, r := formulas(t), rand.New(rand.NewPCG(1, 2))
	var refusals strings.Builder
	for _, p := range s.Packets {
		for range 40 {
			c, ok := Random(r, s, p)
			require.True(t, ok, p.Name)
			codec, m := interp.Codec{Schema: s, Context: c.Context}, interp.Message{Packet: p, Value: c.Value}
			again, err := codec.Encode(m)
			require.NoError(t, err)
			require.Equal(t, c.Bytes, again)
			_, err = codec.After(m)
			require.NoError(t, err)
			for range 4 {
				var fault *interp.Error
				if _, err := codec.Encode(interp.Message{Packet: p, Value: Spoil(r, p, c.Value)}); errors.As(err, &fault) {
					fmt.Fprintln(&refusals, fault.Detail)
				}
			}
		}
	}
	for _, want := range []string{"its length must be `", "`, which is", ", which is outside", "has no result", "it needs a value", ", so `kind` must be"} {
		assert.True(t, strings.Contains(refusals.String(), want), want)
	}
}

func TestAPacketWithNoValueHasNoCases(t *testing.T) {
	s := load(t, []byte(`
pktgen: 1
protocol: none
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Odd: {from: server, opcode: 1, fields: [n: {type: u8, is: len(xs) + 1}, xs: {list: u8, count: n}]}
  Huge: {from: server, opcode: 2, fields: [n: {type: u8, min: 250}, xs: {list: {list: {list: {list: u8, count: n}, count: n}, count: n}, count: n + 0}]}
`))
	assert.Empty(t, Branches(s, s.Packet("Odd")))
	assert.Empty(t, Branches(s, s.Packet("Huge")))
}

func TestFieldsThatReadEachOtherTakeLinearTime(t *testing.T) {
	text := "pktgen: 1\nprotocol: chain\nframes: {main: [id: {type: u8, role: opcode}]}\npackets:\n  Chain:\n    from: server\n    opcode: 1\n    fields:\n      - c0: u8\n"
	for i := range 80 {
		text += fmt.Sprintf("      - c%d: {type: u8, is: (c%d + c%[2]d) / 2}\n", i+1, i)
	}
	s, seen := load(t, []byte(text+"      - {if: c80 > 3, then: [deep: u8]}\n")), map[string]bool{}
	shapes(s.Packets[0], Branches(s, s.Packets[0]), seen)
	assert.True(t, seen["Chain.deepfalse"])
}
