package check

import (
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

type definitionKind string

const (
	enumKind      definitionKind = "enum"
	structKind    definitionKind = "struct"
	packetKind    definitionKind = "packet"
	unionKind     definitionKind = "union"
	aliasKind     definitionKind = "type"
	convertedKind definitionKind = "converted type"
)

// definition is a named type. A record is built when it is first needed, so order in the file does not matter.
type definition struct {
	model.Decl
	kind    definitionKind
	node    *syntax.Node
	started bool
	busy    bool // an enum or a converted type that is being built
	inPlace bool

	reaches  int // the earliest unsettled record that it holds, as an index
	inCycle  bool
	maxDepth int // if it gives one

	alias     *alias
	union     *model.Union
	cases     []*definition // of the union
	converted model.Type    // an *Int or a *Bool
	isFlags   bool
	enum      *model.Enum
	form      model.Form // of the enum, unless a field says otherwise
	stored    bool       // the enum says that form itself
	record    *model.Record
	packet    *model.Packet
	examples  *syntax.Node
}

// recordFacts is what the checker knows of a finished record beyond the model.
type recordFacts struct {
	weight weight
	ending *ending // why it is open-ended, or nil
	broken bool    // it has an error, so its items are incomplete
	odd    *oddity // why it needs a bits block, or nil
	quiet  bool    // the error is in a type that it holds
	fields map[string]*binding

	settled bool
	checks  []func() bool // that wait for that
}

// define claims a name for a type, and returns nil if it cannot have it.
func (c *checker) define(name string, pos diag.Pos, kind definitionKind) *definition {
	if first := c.types[name]; first != nil {
		c.errorf(pos, "%s is already the name of the %s on %v", name, first.kind, diag.Related(first.Pos))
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

// resolve builds a struct or packet, unless that has begun. Its record is nil if it cannot be used.
func (c *checker) resolve(def *definition) {
	switch {
	case def.started:
	case def.kind == packetKind:
		c.build(def, func() { c.packet(def) })
		if def.packet != nil {
			c.fitsFrames(def.packet)
		}
	case def.kind == structKind:
		errorsBefore := c.diags.Errors()
		m := c.mapping(def.node, "struct "+def.Name, "doc", "fields", "value", "keys", "maxDepth", "bits")
		depthNode := def.node.Get("maxDepth")
		m.pos, def.maxDepth = def.Pos, c.depthOption(m, 0)
		c.structure(def, m, nil, errorsBefore)
		m.refuseRest("a struct of a " + c.schema.Encoding.String() + " schema")
		if depthNode != nil && !def.inCycle && c.diags.Errors() == errorsBefore {
			c.errorf(depthNode.Pos, "`maxDepth` does not apply to %s, which does not hold itself", def.Name)
		}
	}
}

// structure builds a struct. One that is declared in place sees the fields of outer.
func (c *checker) structure(def *definition, m *mapping, outer *block, errorsBefore int) {
	c.build(def, func() {
		def.Doc = m.doc()
		b := c.startRecord(def, outer)
		b.record.InPlace = def.inPlace
		b.record.ValueType = m.flag("value")
		if !c.binary() {
			b.record.NamedKeys = c.keysOption(m)
		}
		b.body(m, m.need("fields"))
		b.finish(errorsBefore)
	})
}

// enums builds the enums and the flags. Each is known by name before any is built, since a converted type may stand between two.
func (c *checker) enums(enums, flags *syntax.Node) {
	defs := c.defineAll(enums, enumKind)
	for _, def := range c.defineAll(flags, enumKind) {
		def.isFlags, defs = true, append(defs, def)
	}
	for _, def := range defs {
		if enum := c.enumOf(def, def.Pos); enum != nil {
			c.schema.Enums = append(c.schema.Enums, enum)
		}
	}
}

// enumOf returns nil after an error.
func (c *checker) enumOf(def *definition, use diag.Pos) *model.Enum {
	if c.start(def, use) {
		def.enum, def.busy = c.enum(def, def.isFlags), false
	}
	return def.enum
}

func (c *checker) enum(def *definition, flags bool) *model.Enum {
	m := c.mapping(def.node, def.Name, "doc", "type", "stored", "closed", "values")
	m.pos, def.Doc = def.Pos, m.doc()
	typeNode, values, closed := m.need("type"), m.need("values"), m.flag("closed")
	if typeNode == nil {
		return nil
	}
	def.stored = m.has("stored") || typeNode.Get("stored") != nil
	t := c.enumType(typeNode, m)
	if t == nil {
		return nil
	}
	base, held := t.Member, t.Member
	def.form = t.Form
	if wire := t.Form.Holds(); wire.Storage() == base {
		held = wire
	}
	if flags && base.Signed {
		c.errorf(typeNode.Pos, "flags need an unsigned type, not %s", base)
		base.Signed, held.Signed = false, false
	}
	enum := &model.Enum{Decl: def.Decl, Flags: flags, Closed: closed, Base: base}
	byValue := map[model.Num]*model.EnumMember{}
	for _, pair := range c.pairs(values, "a mapping from names to numbers") {
		member := &model.EnumMember{Decl: model.Decl{Name: pair.Key.Text, Pos: pair.Key.Pos}}
		if !c.validName(member.Name, member.Pos) {
			continue
		}
		enum.Members = append(enum.Members, member)
		if !c.enumValue(member, held, pair.Value) {
			continue
		}
		if first := byValue[member.Value]; first != nil {
			c.errorf(member.Pos, "%s has the same value as %s, %s", member.Name, first.Name, member.Value)
		}
		byValue[member.Value] = member
	}
	return enum
}

// enumType reads an enum's `type` and `stored`, and returns nil after an error.
func (c *checker) enumType(node *syntax.Node, m *mapping) *model.Int {
	spec := c.typeSpec(node)
	if spec == nil {
		return nil
	}
	t := c.anyInt(spec.name, spec.namePos)
	if t == nil && c.isBrokenNumber(spec) {
		return nil
	}
	if t == nil || t.Enum != nil {
		c.notAnInteger(spec.name, spec.namePos)
		return nil
	}
	for _, options := range []*mapping{spec.mapping, m} {
		t.Form = c.stored(options, t.Member, t.Form)
	}
	spec.doc()
	spec.refuseRest("the type of an enum")
	m.refuseRest("an enum of a MessagePack schema")
	return t
}

func (c *checker) enumValue(member *model.EnumMember, base model.Scalar, node *syntax.Node) (ok bool) {
	if node.Kind == syntax.Mapping {
		m := c.mapping(node, member.Name, "value", "doc")
		member.Doc, node = m.doc(), m.need("value")
		if node == nil {
			return false
		}
	}
	member.Value, ok = c.member(&model.Int{Member: base}, node)
	return ok
}
