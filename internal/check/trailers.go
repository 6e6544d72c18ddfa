package check

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// trailerField is a field of a frame's trailer, before a header gives its checksum a place to start.
type trailerField struct {
	model.TrailerField
	from int // the index of the first header field that a checksum covers
}

func (b *block) trailer(f *frame, list *syntax.Node) {
	for _, item := range b.list(list, "a list of checksums and constants") {
		if len(item.Pairs) != 1 {
			b.errorf(item.Pos, "expected a field, as in `- crc: {type: u32, checksum: crc32}`")
			continue
		}
		key, spec := item.Pairs[0].Key, b.typeSpec(item.Pairs[0].Value)
		if b.declare(key.Text, key.Pos) == nil || spec == nil {
			continue
		}
		field := trailerField{TrailerField: model.TrailerField{Decl: model.Decl{Name: key.Text, Doc: spec.doc(), Pos: key.Pos}}}
		switch {
		case spec.has("checksum"):
			field.Checksum, field.from = b.checksum(f, spec)
		case spec.has("const") && spec.name != "pad":
			field.Const, _ = b.fixedItem(field.Decl, spec, false).(*model.Const)
			if field.Const != nil && b.suitsHeader(field.Decl, field.Const) && !(model.Sizer{}).Item(field.Const).Fixed() {
				b.errorf(key.Pos, "a trailer has a fixed width, so it cannot hold a varint")
			}
		default:
			b.errorf(key.Pos, "a field of a trailer needs `checksum` or `const`")
		}
		f.trailer = append(f.trailer, field)
	}
}

func (b *block) checksum(f *frame, spec *typeSpec) (sum *model.Checksum, from int) {
	sum = &model.Checksum{}
	node, fromNode := spec.take("checksum"), spec.take("from")
	if fromNode != nil {
		sum.FromName, from = b.checksumStart(f, fromNode)
	}
	t := b.plainInt(spec.name, spec.namePos)
	if t == nil || t.Enum != nil || t.Member.Signed || model.ConvertedOf(t.Form) != nil {
		b.errorf(spec.namePos, "a checksum needs an unsigned integer `type`, such as u16")
		return sum, from
	}
	scalar := t.Form.Holds()
	sum.Form = model.Word{Scalar: scalar, Endian: b.byteOrder(spec.mapping, scalar)}
	spec.refuseRest("a checksum")
	if node.Kind == syntax.Mapping {
		sum.Algorithm = b.customCRC(node, scalar)
	} else {
		sum.Algorithm = b.namedAlgorithm(node, scalar)
	}
	return sum, from
}

// checksumStart finds the header field that `from` names. A field that is called body wins over that word.
func (b *block) checksumStart(f *frame, node *syntax.Node) (name string, index int) {
	name, ok := b.text(node, "the name of a field of the header")
	var known []string
	for i, field := range f.fields {
		if name != "_" && slices.Contains(field.names(), name) {
			return name, i
		}
		known = append(known, field.names()...)
	}
	if bound, _ := b.lookup(name); ok && name != "body" && (bound == nil || len(f.fields) > 0 && !b.broken) {
		b.errorf(node.Pos, "%q is neither a field of the header nor `body`%s", name, b.hint(name, func() []string { return known }))
	}
	return name, len(f.fields)
}

func (c *checker) namedAlgorithm(node *syntax.Node, scalar model.Scalar) model.Algorithm {
	var choices []model.Algorithm
	for _, name := range slices.Sorted(maps.Keys(model.NamedCRCs)) {
		choices = append(choices, model.NamedCRCs[name])
	}
	for _, sum := range model.Sums {
		choices = append(choices, sum)
	}
	algorithm, ok := oneOf(c, node, append(choices, model.Xor8{})...)
	if ok && algorithm.Bits() != scalar.Bits {
		c.errorf(node.Pos, "%s has %d bits, so its type is u%[2]d, not %s", algorithm, algorithm.Bits(), scalar)
	}
	return algorithm
}

func (c *checker) customCRC(node *syntax.Node, scalar model.Scalar) model.Algorithm {
	m := c.mapping(node, "a CRC", "width", "poly", "init", "reflect", "xorOut")
	crc := model.CRC{Width: scalar.Bits, Reflect: m.flag("reflect")}
	if width := m.need("width"); width != nil {
		if bits, ok := c.bounded(width, "the width of a CRC in a "+scalar.String(), 1, int64(scalar.Bits)); ok {
			crc.Width = bits
		}
	}
	parameter := func(node *syntax.Node, what string) uint64 {
		if node == nil {
			return 0
		}
		n, ok := c.integer(node)
		if ok && !(model.Scalar{Bits: crc.Width}).Range().Has(n) {
			c.errorf(node.Pos, "%s must fit in %d bits", what, crc.Width)
		}
		return n.Bits()
	}
	crc.Poly = parameter(m.need("poly"), "`poly`, which leaves out its highest term,")
	crc.Init, crc.XorOut = parameter(m.take("init"), "`init`"), parameter(m.take("xorOut"), "`xorOut`")
	return crc
}

// addTrailer gives a header its frame's trailer.
func (f *frame) addTrailer(h *model.Header) {
	for _, field := range f.trailer {
		own := field.TrailerField
		if own.Checksum != nil {
			sum := *own.Checksum
			sum.From = h.End()
			if field.from < len(h.Fields) {
				sum.From = h.Fields[field.from].At
			}
			own.Checksum = &sum
		}
		h.Trailer = append(h.Trailer, &own)
	}
}
