package plan_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

const preamble = `pktgen: 1
protocol: sample
context:
  wide: {type: bool, default: false}
frames:
  bare: [id: {type: u8, role: opcode}]
  sized: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  P:
    from: server
    opcode: 1
`

// packet checks a schema of one packet, whose fields are given in YAML's flow style.
func packet(t *testing.T, frame, fields string) (*model.Schema, *model.Packet) {
	t.Helper()
	var diags diag.List
	s := check.Schema("sample.yaml", fmt.Appendf(nil, "%s    frame: %s\n    fields: [%s]\n", preamble, frame, fields), &diags)
	require.NotNil(t, s, "%v", diags)
	return s, s.Packets[0]
}

func TestOnlyTheCountOfOneFieldIsEarly(t *testing.T) {
	_, p := packet(t, "sized", `a: u8, b: u8, c: u8, text: {type: ascii, count: a}, {size: b, fields: [x: u8]},
      {if: wide, then: [y: {type: bytes, count: c}], else: [z: {type: bytes, count: c}]}`)
	users := plan.UsersOf(p.Record)
	count := func(i int) *model.Count { return p.Items[i].(*model.Count) }
	assert.Same(t, p.Items[3], users.Early(count(0)))
	assert.Nil(t, users.Early(count(1)), "a block is measured after it is written")
	assert.Nil(t, users.Early(count(2)), "the branch is not known yet")
	assert.Len(t, users[count(2)], 2)
	assert.Equal(t, 1, plan.SlotOf(count(1)).Reserved())
	assert.False(t, plan.SlotOf(count(1)).Grows())
}

func TestPiecesAgreeWithTheModel(t *testing.T) {
	_, p := packet(t, "bare", `{split: u16, into: [x: {type: u16, mask: [0x00F0, 0xFF00]}, _: {type: u8, const: 5, mask: 0x000F}]}`)
	split := p.Items[0].(*model.Split)
	pieces := plan.Pieces(split.Parts[0])
	assert.Equal(t, []plan.Piece{{Mask: 0xF0, Width: 4, InWord: 4, InValue: 8}, {Mask: 0xFF00, Width: 8, InWord: 8}}, pieces)
	var value uint64
	for _, piece := range pieces {
		value |= 0xABCD & piece.Mask >> piece.InWord << piece.InValue
	}
	assert.Equal(t, split.Parts[0].Extract(0xABCD), value)
	assert.True(t, pieces[1].AtTop(16))
	assert.EqualValues(t, 0xFFF0, plan.PartMask(split.Parts[0]))
	assert.EqualValues(t, 5, plan.ConstantBits(split))
	assert.False(t, plan.IsPadding(split))
}

func TestFraming(t *testing.T) {
	for _, c := range []struct {
		frame, fields string
		by            plan.Delimiter
		sizes         []int
	}{
		{"sized", "x: u8", plan.ByLength, nil},
		{"bare", "x: u16", plan.ByHeader, []int{3}},
		{"bare", "{if: wide, then: [x: u32]}", plan.ByContext, []int{1, 5}},
		{"bare", "{if: wide, then: [x: ascii]}", plan.ByContent, []int{1}},
		{"bare", "x: ascii", plan.ByContent, nil},
	} {
		s, p := packet(t, c.frame, c.fields)
		framing := plan.FramingOf(s, p.Headers[0])
		var sizes []int
		for _, size := range framing.Sizes {
			sizes = append(sizes, size.Bytes)
		}
		assert.Equal(t, c.by, framing.By, c.fields)
		assert.Equal(t, c.sizes, sizes, c.fields)
	}
}

func TestBranches(t *testing.T) {
	isEmpty := func(arm *model.Arm) bool { return len(arm.Items) == 0 }
	for block, want := range map[string]string{
		"{if: k > 1, then: [x: u8]}":                "[k > 1] else=false refuses=false",
		"{if: k > 1, then: [], else: [x: u8]}":      "[k <= 1] else=false refuses=false",
		"{if: k > 1, then: [x: u8], else: [y: u8]}": "[k > 1] else=true refuses=false",
		"{switch: k, cases: {1: [x: u8], 2: []}}":   "[k == 1 k == 2] else=false refuses=true",
	} {
		_, p := packet(t, "bare", "k: u8, "+block)
		b := plan.BranchesOf(p.Items[1].(*model.Choice), isEmpty)
		var conditions []model.Cond
		for _, c := range b.Cases {
			conditions = append(conditions, c.When)
		}
		assert.Equal(t, want, fmt.Sprintf("%v else=%t refuses=%t", conditions, b.Else != nil, b.Refuses), block)
	}
}

func TestTermsLookThroughNot(t *testing.T) {
	_, p := packet(t, "bare", "k: u8, {if: k > 1 and not (k == 5 or wide), then: [x: u8]}")
	assert.Equal(t, "[k > 1 k != 5 not wide]", fmt.Sprint(plan.Terms[*model.And](p.Items[1].(*model.Choice).Arms[0].When)))
	assert.True(t, plan.UsesContext(p.Record))
}
