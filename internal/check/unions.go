package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// unionType returns a union as one field uses it, or nil after an error.
func (b *block) unionType(def *definition, spec *typeSpec) model.Type {
	declared := b.declaredUnion(def, spec.namePos)
	switch {
	case declared == nil:
	case b.binary() && spec.has("tag"):
		if from := b.tagFrom(declared, spec.take("tag")); from != nil {
			return &model.Union{UnionDecl: declared.UnionDecl, From: from}
		}
	case b.binary() && declared.Tag == nil:
		b.errorf(spec.namePos, "%s has no `tag` of its own; name the field that has it, as in {type: %[1]s, tag: kind}", def.Name)
	default:
		return declared
	}
	return nil
}

// tagFrom reads the field or the formula that gives a union its tag, and returns nil after an error.
func (b *block) tagFrom(union *model.Union, node *syntax.Node) model.Operand {
	e := b.expression(node, "formula")
	if e == nil {
		return nil
	}
	if bound, _ := b.lookup(e.text); e.isWord() && bound == nil && (isBuiltinType(e.text) || b.named(e.text, e.pos) != nil) {
		b.errorf(e.pos, "here `tag` names an earlier field; the type of the tag stands in the declaration of %s", union.Name)
		return nil
	}
	x := b.resolver().variable(e)
	switch t := model.IntOf(x); {
	case x == nil:
	case isVersion(x):
		b.errorf(e.pos, "%s is a version; compare it, as in `%s >= 7.0`", x, x)
	case t != nil && t.Enum != nil && union.Enum != nil && t.Enum != union.Enum:
		b.errorf(e.pos, "%s is %s, and the tags of %s are %s", x, t.Enum.Name, union.Name, union.Enum.Name)
	default:
		b.record.Breaks.AddFormula(x)
		return x
	}
	return nil
}

// declaredUnion returns a union, each of whose structs the record then holds, or nil after an error.
func (b *block) declaredUnion(def *definition, pos diag.Pos) *model.Union {
	if !def.started {
		def.started = true
		b.union(def)
	}
	if def.union == nil {
		return nil
	}
	for i, caseDef := range def.cases {
		t := b.recordType(caseDef, pos)
		if t == nil {
			return nil
		}
		def.union.Cases[i].Struct = t.(*model.Struct)
	}
	return def.union
}

// union reads the keys and finds the structs, without building them. It leaves def.union nil after an error.
func (c *checker) union(def *definition) {
	errorsBefore := c.diags.Errors()
	union, cases := &model.Union{UnionDecl: &model.UnionDecl{Decl: def.Decl}}, def.node
	if c.binary() {
		if cases = c.binaryUnion(union, def.node); cases == nil {
			return
		}
	}
	keys, structs := map[model.Num]diag.Pos{}, map[*definition]diag.Pos{}
	for _, pair := range c.pairs(cases, "a mapping from keys to structs, such as {0: Damage, 1: Heal}") {
		if pair.Key.Text == "doc" && !c.binary() {
			union.Doc = (&mapping{c: c, rest: []syntax.Pair{pair}}).doc()
			continue
		}
		unionCase, ok := c.caseKey(union, pair.Key)
		if first, repeated := keys[unionCase.Tag]; ok && repeated {
			c.errorf(pair.Key.Pos, "the key %s already has a struct, on %v", unionCase.Tag, diag.Related(first))
		}
		caseDef := c.unionCase(pair.Value)
		if first, repeated := structs[caseDef]; caseDef != nil && repeated {
			c.errorf(pair.Value.Pos, "%s already has a key, on %v, and an encoder could not tell which to send; give each case its own struct", caseDef.Name, diag.Related(first))
		}
		if structs[caseDef] = pair.Value.Pos; ok {
			keys[unionCase.Tag] = pair.Key.Pos
		}
		union.Cases, def.cases = append(union.Cases, unionCase), append(def.cases, caseDef)
	}
	if len(union.Cases) == 0 && c.diags.Errors() == errorsBefore {
		c.errorf(def.Pos, "a union needs at least one struct")
	}
	if c.diags.Errors() == errorsBefore && !slices.Contains(def.cases, nil) {
		def.union = union
	}
}

// binaryUnion reads a union's tag, and returns its cases, or nil after an error.
func (c *checker) binaryUnion(union *model.Union, node *syntax.Node) (cases *syntax.Node) {
	if node.Get("cases") == nil && slices.ContainsFunc(node.Pairs, func(pair syntax.Pair) bool { return !startsWithLetter(pair.Key.Text) }) {
		c.errorf(node.Pos, "a union of a binary schema is written {tag: u8, cases: {0: Damage, 1: Heal}}")
		return nil
	}
	m := c.mapping(node, "union "+union.Name, "tag", "cases", "doc")
	m.pos, union.Doc = union.Pos, m.doc()
	if node := m.take("tag"); node != nil {
		if union.Tag = c.tagType(node); union.Tag == nil {
			return nil
		}
		union.Enum = union.Tag.Enum
	}
	return m.need("cases")
}

func (c *checker) tagType(node *syntax.Node) *model.Int {
	spec := c.typeSpec(node)
	if spec == nil {
		return nil
	}
	spec.doc()
	t, ok := c.number(spec).(*model.Int)
	switch {
	case ok:
		spec.refuseRest("the tag of a union")
	case !c.isBrokenNumber(spec):
		c.notAnInteger(spec.name, spec.namePos)
	}
	return t
}

func (c *checker) caseKey(union *model.Union, node *syntax.Node) (*model.UnionCase, bool) {
	if !c.binary() {
		key, ok := c.bounded(node, "a union key", math.MinInt32, math.MaxInt32)
		return &model.UnionCase{Key: int32(key), Tag: model.Signed(int64(key))}, ok
	}
	if isNamed := union.Enum != nil && union.Enum.ByName(node.Text) != nil; !isNamed && node.Text == "else" || strings.Contains(node.Text, ",") {
		c.errorf(node.Pos, "each case of a union has one tag; for shared cases or an `else`, use a `switch`")
		return &model.UnionCase{}, false
	}
	t := cmp.Or(union.Tag, &model.Int{Member: model.I64, Allowed: model.I64.Range()})
	tag, ok := c.member(t, node)
	if ok && !t.Takes(tag) {
		c.errorf(node.Pos, "the tag of %s is %s, which cannot be %s", union.Name, t, tag)
	}
	unionCase := &model.UnionCase{Tag: tag}
	if ok && t.Takes(tag) && union.Tag != nil && !model.IsBitForm(t.Form) {
		var err *interp.Error
		if unionCase.Bytes, err = interp.EncodeValue(t, tag); err != nil {
			c.errorf(node.Pos, "this tag cannot be written: %s", err.Detail)
		}
	}
	return unionCase, ok
}

func (c *checker) unionCase(node *syntax.Node) *definition {
	name, ok := c.text(node, "the name of a struct (an empty one has `fields: []`)")
	switch def := c.named(name, node.Pos); {
	case !ok:
	case def == nil && !isBuiltinType(name):
		c.unknownType(name, node.Pos)
	case def == nil || def.kind != structKind || def.inPlace:
		c.errorf(node.Pos, "a union holds only structs from `structs`, and %s is not one", name)
	default:
		return def
	}
	return nil
}
