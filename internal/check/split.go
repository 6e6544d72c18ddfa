package check

import (
	"math/bits"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (b *block) split(decl model.Decl, m *mapping) {
	errorsBefore := b.diags.Errors()
	split := &model.Split{Decl: decl, Form: model.Word{Scalar: model.U64}}
	into := m.need("into")
	if node := m.need("split"); node != nil {
		b.splitWord(split, node, m)
	}
	var covered uint64
	for _, item := range b.list(into, "a list of fields, each with a mask") {
		if len(item.Pairs) != 1 {
			b.errorf(item.Pos, "expected a field, as in `- name: {type: u8, mask: 0x0F}`")
		} else if part := b.part(item.Pairs[0], split.Form.Scalar, &covered); part != nil {
			split.Parts = append(split.Parts, part)
		}
	}
	if b.isBrokenSince(errorsBefore) {
		return
	}
	if missing := split.Form.Scalar.Mask() &^ covered; missing != 0 {
		b.errorf(decl.Pos, "the masks leave out the bits 0x%X; they must cover the word, if need be with `_: {type: pad, mask: ...}`", missing)
		return
	}
	b.add(split, decl.Pos, nil)
}

func (b *block) splitWord(split *model.Split, node *syntax.Node, m *mapping) {
	if node.Kind == syntax.Mapping {
		m.refuseRest("a split whose word has options of its own")
		m = b.mapping(node, "a split word", "type", "endian", "doc")
		node = m.need("type")
		if node == nil {
			return
		}
	}
	word, ok := b.wireScalar(node)
	if ok && word.Signed {
		b.errorf(node.Pos, "a split word is unsigned; its parts may be signed")
	} else if ok {
		split.Form = model.Word{Scalar: word, Endian: b.byteOrder(m, word)}
	}
}

// part returns nil after an error.
func (b *block) part(pair syntax.Pair, word model.Scalar, covered *uint64) *model.Part {
	bound := b.declare(pair.Key.Text, pair.Key.Pos)
	spec := b.typeSpec(pair.Value)
	if bound == nil || spec == nil {
		return nil
	}
	spec.what = pair.Key.Text
	part := &model.Part{Decl: model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}}
	width := b.masks(part, spec.need("mask"), word, covered)
	if width == 0 {
		return nil
	}
	constant := spec.take("const")
	if constant == nil && (spec.name == "pad" || spec.name == "" && part.Name == "_") {
		bound.isBroken = false
		spec.refuseRest("padding in a split word")
		return part
	}
	counts, hasRole := constant == nil && b.countsLater(part.Name), constant == nil && b.inFrame != nil && spec.has("role")
	if hasRole {
		counts, hasRole = b.takeRole(spec, part)
	}
	var is *syntax.Node
	if constant == nil && b.inFrame == nil {
		is = spec.take("is")
	}
	isComputed := is != nil || constant == nil && b.tagsLater(part.Name)
	counts = counts && !isComputed
	var secrecy secrecy
	if constant == nil && !counts && !hasRole {
		secrecy = secretOption(spec)
	}
	part.Type = b.partType(spec, width, counts)
	if part.Type == nil || hasRole && !b.isOpcodeType(part.Type, spec) {
		b.broken = true
		return nil
	}
	spec.refuseRest("a part of a split word")
	switch {
	case constant != nil:
		bound.isBroken = false
		part.Const = b.partConstant(part.Type, constant)
	case counts:
		part.Count = &model.Count{Decl: part.Decl, Int: part.Type.(*model.Int), Apart: true}
		b.bindCount(bound, part.Count)
	case isComputed:
		part.Member = b.computedMember(bound, part.Decl, part.Type, is)
		secrecy.mark(part.Member)
	case b.isWire:
		b.errorf(part.Pos, "a field of `wire` needs `is`, to say what is sent for a value, or `const`")
	default:
		part.Member = b.addMember(bound, part.Decl, part.Type, false)
		secrecy.mark(part.Member)
	}
	return part
}

// masks returns how many bits the part has, or 0 after an error.
func (b *block) masks(part *model.Part, node *syntax.Node, word model.Scalar, covered *uint64) (width int) {
	if node == nil {
		return 0
	}
	pieces := []*syntax.Node{node}
	if len(node.Items) > 0 {
		pieces = node.Items
	}
	for _, piece := range pieces {
		n, ok := b.member(&model.Int{Member: word}, piece)
		mask := n.Bits()
		switch low := mask >> bits.TrailingZeros64(mask); {
		case !ok:
		case mask == 0 || low&(low+1) != 0:
			b.errorf(piece.Pos, "the mask 0x%X is not one run of bits", mask)
		case mask&*covered != 0:
			b.errorf(piece.Pos, "the bits 0x%X already belong to another part", mask&*covered)
		default:
			*covered |= mask
			part.Masks = append(part.Masks, mask)
			width += bits.OnesCount64(mask)
			continue
		}
		return 0
	}
	return width
}

func (b *block) partType(spec *typeSpec, width int, counts bool) model.Type {
	wire := model.Scalar{Bits: width}
	t := b.plainInt(spec.name, spec.namePos)
	if spec.name == "" {
		t = &model.Int{Member: wire.Storage(), Narrow: narrowBits(wire)}
	}
	switch def := b.named(spec.name, spec.namePos); {
	case def != nil && def.kind == convertedKind:
		b.errorf(spec.namePos, "%s takes whole bytes, so it cannot be a part of a split word", def.Name)
	case counts && (t == nil || t.Enum != nil || t.Member.Signed):
		b.errorf(spec.namePos, "a count or length needs an unsigned integer type")
	case spec.name == "bool" && width == 1:
		return &model.Bool{Form: model.BitField{Scalar: wire}}
	case spec.name == "bool":
		b.errorf(spec.namePos, "a bool has one bit, and this mask has %d", width)
	case def != nil && def.kind == enumKind && t == nil:
	case t == nil && (def != nil || isBuiltinType(spec.name)):
		b.errorf(spec.namePos, "a part of a split word is a bool, an enum, flags or an integer such as u16, not %s", spec.name)
	case t == nil:
		b.unknownType(spec.name, spec.namePos)
	case width > t.Member.Bits:
		b.errorf(spec.namePos, "the mask has %d bits, which do not fit in %s", width, spec.name)
	default:
		t.Form = model.BitField{Scalar: model.Scalar{Bits: width, Signed: t.Member.Signed}}
		if counts {
			b.countLimits(spec, t)
		} else {
			b.offset(spec, t)
			b.limits(spec, t)
		}
		return t
	}
	return nil
}

func (b *block) partConstant(t model.Type, node *syntax.Node) *uint64 {
	n := model.NumOf(interp.ReadValue(t, node, b.diags))
	value := n.Bits()
	if integer, ok := t.(*model.Int); ok {
		if !integer.Allowed.Has(n) {
			b.errorf(node.Pos, "%s is outside %s; a part's value is shifted down", n, integer.Allowed)
		} else if !integer.Takes(n) {
			b.errorf(node.Pos, "%s has no name in %s, which is closed", n, integer.Enum.Name)
		}
		value = n.Plus(integer.Offset).Bits() & integer.Form.Holds().Mask()
	}
	return &value
}
