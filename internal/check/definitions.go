package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

type definitionKind string

const (
	enumKind   definitionKind = "enum"
	structKind definitionKind = "struct"
	packetKind definitionKind = "packet"
)

// definition is a named type. A record is built when it is first needed, so order in the file does not matter.
type definition struct {
	model.Decl
	kind    definitionKind
	node    *syntax.Node
	started bool
	inPlace bool

	enum     *model.Enum
	record   *model.Record
	packet   *model.Packet
	examples *syntax.Node
}

// recordFacts is what the checker knows of a finished record beyond the model.
type recordFacts struct {
	weight weight
	ending *ending // why it is open-ended, or nil
	broken bool    // it has an error, so its items are incomplete
}

// define claims a name for a type, and returns nil if it cannot have it.
func (c *checker) define(name string, pos diag.Pos, kind definitionKind) *definition {
	if first := c.types[name]; first != nil {
		c.errorf(pos, "%s is already the name of the %s on line %d", name, first.kind, first.Pos.Line)
		return nil
	}
	if isBuiltinType(name) {
		c.errorf(pos, "%s is the name of a built-in type", name)
		return nil
	}
	if !c.validName(name, pos) {
		c.types[name] = &definition{Decl: model.Decl{Name: name, Pos: pos}, kind: kind, started: true}
		return nil
	}
	def := &definition{Decl: model.Decl{Name: name, Pos: pos}, kind: kind}
	c.types[name] = def
	c.typeNames = append(c.typeNames, name)
	return def
}

func (c *checker) defineAll(section *syntax.Node, kind definitionKind) []*definition {
	var defs []*definition
	for _, pair := range c.pairs(section, "a mapping from names to "+string(kind)+"s") {
		if def := c.define(pair.Key.Text, pair.Key.Pos, kind); def != nil {
			def.node = pair.Value
			defs = append(defs, def)
		}
	}
	return defs
}

// resolve builds a struct or packet for a use at pos. Its record stays nil if that fails.
func (c *checker) resolve(def *definition, pos diag.Pos) {
	if def.started {
		if i := slices.Index(c.resolving, def.Name); i >= 0 {
			c.errorf(pos, "%s holds itself (%s > %s); a %s cannot be recursive", def.Name, strings.Join(c.resolving[i:], " > "), def.Name, def.kind)
		}
		return
	}
	def.started = true
	c.resolving = append(c.resolving, def.Name)
	defer func() { c.resolving = c.resolving[:len(c.resolving)-1] }()
	if def.kind == packetKind {
		c.packet(def)
		return
	}
	errorsBefore := c.diags.Errors()
	m := c.mapping(def.node, "struct "+def.Name, "doc", "fields", "value")
	m.pos = def.Pos
	c.structure(def, m, nil, errorsBefore)
	m.refuseRest("a struct of a binary schema")
}

// structure builds a struct. One that is declared in place sees the fields of outer.
func (c *checker) structure(def *definition, m *mapping, outer *block, errorsBefore int) {
	def.Doc = m.doc()
	b := c.newRecord(def.Decl, outer)
	b.record.InPlace = def.inPlace
	b.record.ValueType = !c.binary() && m.flag("value")
	b.fields(m.need("fields"))
	def.record = b.finish(errorsBefore)
	if def.record != nil {
		c.schema.Structs = append(c.schema.Structs, def.record)
	}
}

func (c *checker) enums(section *syntax.Node, flags bool) {
	for _, def := range c.defineAll(section, enumKind) {
		def.started = true
		if def.enum = c.enum(def, flags); def.enum != nil {
			c.schema.Enums = append(c.schema.Enums, def.enum)
		}
	}
}

func (c *checker) enum(def *definition, flags bool) *model.Enum {
	m := c.mapping(def.node, def.Name, "doc", "type", "values")
	m.pos, def.Doc = def.Pos, m.doc()
	typeNode, values := m.need("type"), m.need("values")
	if typeNode == nil {
		return nil
	}
	base, ok := c.scalar(typeNode)
	if !ok {
		return nil
	}
	if flags && base.Signed {
		c.errorf(typeNode.Pos, "flags need an unsigned type, not %s", base)
		base.Signed = false
	}
	enum := &model.Enum{Decl: def.Decl, Flags: flags, Base: base}
	byValue := map[model.Num]*model.EnumMember{}
	for _, pair := range c.pairs(values, "a mapping from names to numbers") {
		member := &model.EnumMember{Decl: model.Decl{Name: pair.Key.Text, Pos: pair.Key.Pos}}
		if !c.validName(member.Name, member.Pos) {
			continue
		}
		enum.Members = append(enum.Members, member)
		if !c.enumValue(member, base, pair.Value) {
			continue
		}
		if first := byValue[member.Value]; first != nil {
			c.errorf(member.Pos, "%s has the same value as %s, %s", member.Name, first.Name, member.Value)
		}
		byValue[member.Value] = member
	}
	return enum
}

func (c *checker) enumValue(member *model.EnumMember, base model.Scalar, node *syntax.Node) (ok bool) {
	if node.Kind == syntax.Mapping {
		m := c.mapping(node, member.Name, "value", "doc")
		if member.Doc, node = m.doc(), m.need("value"); node == nil {
			return false
		}
	}
	member.Value, ok = c.member(&model.Int{Member: base}, node)
	return ok
}
