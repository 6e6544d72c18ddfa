package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// extentSite says what an extent belongs to.
type extentSite struct {
	what    string
	ofField bool
	order   *model.Endian // of a list that says `endian`
}

func (b *block) extent(spec *typeSpec, site extentSite) (model.Extent, bool) {
	if !b.binary() {
		return model.Extent{}, true
	}
	count, until := spec.take("count"), spec.take("until")
	switch {
	case count != nil && until != nil:
		b.errorf(until.Pos, "give `count` or `until`, not both")
	case until != nil:
		return b.until(until, site)
	case count == nil:
		b.errorf(spec.pos, "a reader cannot tell where %s would end; add `count` or `until`", site.what)
	case count.Kind == syntax.Scalar && !startsWithLetter(count.Text) && !b.isFormula(count):
		n, ok := b.bounded(count, "a fixed count", 1, maxFixedCount)
		return model.Extent{Kind: model.Fixed, N: n}, ok
	default:
		counter := b.count(count, site)
		if constant, ok := formulaOf(counter).(*model.Literal); ok {
			n, ok := b.bounded(&syntax.Node{Kind: syntax.Scalar, Pos: count.Pos, Text: constant.Value.String()}, "a fixed count", 1, maxFixedCount)
			return model.Extent{Kind: model.Fixed, N: n}, ok
		}
		return model.Extent{Kind: model.Counted, Count: counter}, counter != nil
	}
	return model.Extent{}, false
}

func formulaOf(c *model.Count) model.Operand {
	if c == nil {
		return nil
	}
	return c.Formula
}

// isFormula reports whether a count is more than one number, type or field.
func (b *block) isFormula(count *syntax.Node) bool {
	if count.Kind != syntax.Scalar || b.named(count.Text, count.Pos) != nil {
		return false
	}
	if strings.ContainsFunc(strings.TrimLeft(count.Text, "+-"), func(r rune) bool { return !isWordRune(r) }) || strings.HasPrefix(count.Text, "-") && startsWithLetter(count.Text[1:]) {
		return true
	}
	bound, _ := b.lookup(count.Text)
	return !b.inAlias[count] && (b.readsInside(&expr{text: count.Text}) || bound == nil && namesField(count) && !b.namesPrefix(count) && b.contextVar(count.Text) != nil)
}

// formulaCount returns nil after an error.
func (b *block) formulaCount(node *syntax.Node) *model.Count {
	e, r := b.expression(node, "formula"), b.resolver()
	if b.inAlias[node] { // it means the same wherever it is used
		r = b.newRecord(model.Decl{}, nil).resolver()
	}
	if e == nil {
		return nil
	}
	if x := r.number(e, nil); x != nil {
		return b.computedCount(node.Pos, x)
	}
	return nil
}

func startsWithLetter(text string) bool { return text != "" && unicode.IsLetter([]rune(text)[0]) }

// namesField reports whether a count is a field's name rather than a number or a type.
func namesField(count *syntax.Node) bool {
	_, isInt := scalars[count.Text]
	return startsWithLetter(count.Text) && !isInt && !isReservedWidth(count.Text)
}

// namesPrefix reports whether a count that could be a field's name is an alias or a newer built-in word. A field wins.
func (b *block) namesPrefix(count *syntax.Node) bool {
	if bound, _ := b.lookup(count.Text); bound != nil && !b.inAlias[count] {
		return false
	}
	def := b.named(count.Text, count.Pos)
	_, isWidth := bitScalar(count.Text)
	return b.inAlias[count] || count.Text == "varint" || isWidth || def != nil && (def.kind == aliasKind || def.kind == convertedKind)
}

// count reads a prefix's type, the name of an earlier field or a formula, and returns nil after an error.
func (b *block) count(node *syntax.Node, site extentSite) *model.Count {
	if b.isFormula(node) {
		return b.formulaCount(node)
	}
	if namesField(node) && !b.namesPrefix(node) {
		return b.countApart(node, site.ofField)
	}
	if node.Kind == syntax.Scalar && !startsWithLetter(node.Text) {
		b.errorf(node.Pos, "expected an unsigned type such as u16, or the name of an earlier field")
		return nil
	}
	spec := b.typeSpec(node)
	if spec == nil {
		return nil
	}
	spec.order = site.order
	decl := model.Decl{Doc: spec.doc(), Pos: node.Pos}
	if t := b.countType(spec); t != nil {
		return &model.Count{Decl: decl, Int: t}
	}
	return nil
}

func (b *block) countApart(node *syntax.Node, mayBeApart bool) *model.Count {
	name := node.Text
	bound, owner := b.lookup(name)
	switch {
	case bound == nil && foreignTypes[name] != "":
		b.unknownType(name, node.Pos)
	case bound == nil:
		known := func() []string { return append(b.visibleNames(), "u8", "u16", "u32", "u64", "varint") }
		b.errorf(node.Pos, "%q is neither an unsigned type nor an earlier field%s", name, b.hint(name, known))
	case bound.isBroken:
	case bound.count != nil && mayBeApart && owner.record == b.record && b.claimCount(bound.count, node.Pos):
		return bound.count
	default:
		return b.formulaCount(node)
	}
	return nil
}

func (b *block) until(node *syntax.Node, site extentSite) (model.Extent, bool) {
	if node.Kind == syntax.Scalar && node.Text == "end" {
		return model.Extent{Kind: model.ToEnd}, true
	}
	pairs := slices.DeleteFunc(slices.Clone(node.Pairs), func(pair syntax.Pair) bool { return pair.Key.Text == "endian" })
	if len(pairs) != 1 {
		b.errorf(node.Pos, "expected `end` or a terminator such as {u32: 0}")
		return model.Extent{}, false
	}
	scalar, ok := b.scalar(pairs[0].Key)
	if !ok {
		return model.Extent{}, false
	}
	value, ok := b.member(&model.Int{Member: scalar}, pairs[0].Value)
	m := b.mapping(node, "a terminator", pairs[0].Key.Text, "endian")
	m.order = site.order
	order := b.endianOption(m)
	return model.Extent{Kind: model.Terminated, Terminator: order.Append(nil, value.Bits(), scalar.Bits/8)}, ok
}

// sentinels adds a bool member for each special count of a field.
func (b *block) sentinels(t model.Type, field model.Decl, node *syntax.Node, optional bool) {
	extent := model.ExtentOf(t)
	if list, ok := t.(*model.List); ok && list.Packed || extent == nil || !extent.IsCounted() || extent.Count.Formula != nil || optional {
		b.errorf(node.Pos, "`sentinel` needs a count on the wire, in a field that is neither optional nor packed")
		return
	}
	count := extent.Count.Int
	for _, pair := range b.pairs(node, "a name and its count, such as {clearAll: 0xFFFF}") {
		decl := model.Decl{Name: pair.Key.Text, Pos: pair.Key.Pos}
		valueNode := pair.Value
		if valueNode.Kind == syntax.Mapping {
			m := b.mapping(valueNode, decl.Name, "value", "doc")
			decl.Doc, valueNode = m.doc(), m.need("value")
		}
		bound := b.declare(decl.Name, decl.Pos)
		if bound == nil || valueNode == nil {
			continue
		}
		wire, ok := parse(b.checker, valueNode, "a number", interp.ParseInt)
		if held := count.Form.Range(); ok && !held.Has(wire) {
			b.errorf(valueNode.Pos, "%s is outside %s, which is what the count can hold on the wire", wire, held)
		} else if slices.ContainsFunc(extent.Sentinels, func(s model.Sentinel) bool { return s.Wire == wire }) {
			b.errorf(valueNode.Pos, "two sentinels have the count %s", wire)
		}
		if decl.Doc == "" {
			decl.Doc = fmt.Sprintf("Sent as a count of 0x%X, which needs %s to be empty.", wire.Bits(), field.Name)
		}
		if member := b.addMember(bound, decl, &model.Bool{Form: model.Byte}, false); member != nil {
			extent.Sentinels = append(extent.Sentinels, model.Sentinel{Member: member, Value: wire.Plus(-count.Offset), Wire: wire})
		}
	}
}
