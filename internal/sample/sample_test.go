package sample

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

func load(t *testing.T, text []byte) *model.Schema {
	t.Helper()
	var diags diag.List
	s := check.Schema("test.yaml", text, &diags)
	require.NoError(t, diags.Err())
	return s
}

func builtins(t *testing.T) (all []*model.Schema) {
	for _, name := range []string{"orion", "deathroom", "uo"} {
		text, err := os.ReadFile("../../schema/" + name + ".yaml")
		require.NoError(t, err)
		all = append(all, load(t, text))
	}
	return all
}

// armsTaken replays a value and notes each arm that it goes through.
func armsTaken(c Case, p *model.Packet, taken map[*model.Arm]bool) {
	values := map[*model.Record]*model.StructValue{}
	env := model.Env{Context: c.Context, Member: func(m *model.Member) model.Num { return model.NumOf(values[m.Owner].Members[m.Index]) }}
	var items func([]model.Item)
	var value func(model.Type, model.Value)
	value = func(t model.Type, v model.Value) {
		if list, ok := v.(model.ListValue); ok && !isNullable(t) {
			for _, item := range list {
				value(t.(*model.List).Item, item)
			}
		} else if record := model.RecordOf(t); record != nil && v != nil {
			values[record] = v.(*model.StructValue)
			if inner, ok := t.(*model.Struct); ok {
				items(inner.Items())
			} else {
				items(record.Items)
			}
		}
	}
	items = func(list []model.Item) {
		for _, item := range list {
			switch item := item.(type) {
			case *model.Field:
				value(item.Type, values[item.Member.Owner].Members[item.Member.Index])
			case *model.Choice:
				taken[env.Take(item)] = true
				items(env.Take(item).Items)
			case *model.Sized:
				items(item.Items)
			case *model.Zlib:
				items(item.Items)
			case *model.Bits:
				items(item.Items)
			case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Tail:
			}
		}
	}
	value(&model.Struct{Record: p.Record}, c.Value)
}

func isNullable(t model.Type) bool {
	_, ok := t.(*model.Nullable)
	return ok
}

func assertAllArmsTaken(t *testing.T, s *model.Schema) {
	taken := map[*model.Arm]bool{}
	records := s.Structs
	for _, p := range s.Packets {
		cases := Branches(s, p)
		assert.NotEmpty(t, cases, p.Name)
		assert.Equal(t, cases, Branches(s, p), "%s is not repeatable", p.Name)
		for _, c := range cases {
			armsTaken(c, p, taken)
		}
		records = append(records[:len(records):len(records)], p.Record)
	}
	for _, record := range records {
		model.Walk(record.Items, func(item model.Item) {
			if choice, ok := item.(*model.Choice); ok {
				for i, arm := range choice.Arms {
					assert.True(t, taken[arm], "arm %d at %s", i, choice.Pos)
				}
			}
		})
	}
}

func TestBranchesReachEveryArmOfTheBuiltInSchemas(t *testing.T) {
	for _, s := range builtins(t) {
		assertAllArmsTaken(t, s)
	}
}

func TestBranchesReachArmsThatChanceWouldNot(t *testing.T) {
	assertAllArmsTaken(t, load(t, []byte(`
pktgen: 1
protocol: deep
context: {client: {type: version, default: 7.0}}
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Deep:
    from: server
    opcode: 1
    fields:
      - a: u32
      - b: i64
      - c: u16
      - d: u32
      - if: a == 123456 and b == -987654321 and c & 0xF0 == 0x30 and d == a and client == 5.0.9.1
        then:
          - items:
              list: Item
              count: u8
              fields:
                - e: u32
                - switch: c
                  cases:
                    0x1234: [{if: e == 77, then: [f: u8]}]
                    0x4331: [g: u8]
`)))
}

func TestRandomValuesRoundTripAndSomeSpoiledOnesAreRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range builtins(t) {
		refused, damaged := 0, 0
		for _, p := range s.Packets {
			for range 20 {
				c, ok := Random(r, s, p)
				require.True(t, ok, p.Name)
				codec := interp.Codec{Schema: s, Context: c.Context}
				again, err := codec.Encode(interp.Message{Packet: p, Value: c.Value})
				require.NoError(t, err)
				require.Equal(t, c.Bytes, again)
				if _, err := codec.Encode(interp.Message{Packet: p, Value: Spoil(r, p, c.Value)}); err != nil {
					refused++
				}
				if _, err := codec.ForValue(p, c.Value).DecodeAs(p, Damage(r, c.Bytes)); err != nil {
					damaged++
				}
				again, _ = codec.Encode(interp.Message{Packet: p, Value: c.Value})
				require.Equal(t, c.Bytes, again, "Spoil or Damage changed its input")
			}
		}
		assert.Positive(t, damaged, s.Name)
		assert.Equal(t, s.Encoding == model.Binary, refused > 0, "%s: only the binary schemas have limits", s.Name)
	}
}
