// Package check turns a schema's text into a model, and decides every rule of the language on the way.
// It goes on after an error, and keeps quiet about what only follows from one.
package check

import (
	"regexp"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

type checker struct {
	diags, exampleDiags *diag.List
	schema              *model.Schema

	endian         model.Endian
	ignoreTrailing bool

	types     map[string]*definition
	typeNames []string
	resolving []string // the records being built, outermost first
	facts     map[*model.Record]*recordFacts
	frames    []*frame
	opcodePos map[*model.Packet]diag.Pos
	hintsLeft int
	absent    int // so far, against maxAbsent
}

// Schema checks a schema and runs its examples. It returns nil if it added an error.
func Schema(name string, data []byte, diags *diag.List) *model.Schema {
	return checkSchema(name, data, diags, diags)
}

// Layout is Schema, except that an example which fails is left out in silence.
func Layout(name string, data []byte, diags *diag.List) *model.Schema {
	return checkSchema(name, data, diags, new(diag.List))
}

func checkSchema(name string, data []byte, diags, exampleDiags *diag.List) *model.Schema {
	before := diags.Errors()
	root := syntax.Parse(name, data, diags)
	if root == nil {
		return nil
	}
	c := &checker{
		diags: diags, exampleDiags: exampleDiags, schema: &model.Schema{}, hintsLeft: maxHints,
		types: map[string]*definition{}, facts: map[*model.Record]*recordFacts{}, opcodePos: map[*model.Packet]diag.Pos{},
	}
	c.root(root)
	if diags.Errors() > before {
		return nil
	}
	return c.schema
}

func (c *checker) binary() bool { return c.schema.Encoding == model.Binary }

func (c *checker) root(node *syntax.Node) {
	if node.Kind != syntax.Mapping {
		c.errorf(node.Pos, "this is not a schema; one starts with `pktgen: %d` and `protocol: NAME`", model.Format)
		return
	}
	if !c.formatIsKnown(node.Get("pktgen")) {
		return
	}
	top := c.mapping(node, "a schema", "pktgen", "protocol", "doc", "encoding", "endian", "trailing", "union",
		"context", "frames", "enums", "flags", "structs", "packets")
	top.need("pktgen")
	if !c.settings(top) {
		return
	}

	c.enums(top.take("enums"), false)
	c.enums(top.take("flags"), true)
	structs := c.defineAll(top.take("structs"), structKind)
	packets := c.defineAll(top.take("packets"), packetKind)
	if c.binary() {
		c.context(top.take("context"))
		c.readFrames(top.take("frames"))
	}
	top.refuseRest("the " + c.schema.Encoding.String() + " encoding")

	for _, def := range structs {
		c.resolve(def, def.Pos)
	}
	for _, def := range packets {
		if c.resolve(def, def.Pos); def.packet != nil {
			c.schema.AddPacket(def.packet)
		}
	}
	if !c.withinTotalLimit() {
		return
	}
	if c.binary() {
		c.schema.ServerDispatch = c.dispatch(model.FromServer)
		c.schema.ClientDispatch = c.dispatch(model.FromClient)
	} else {
		c.uniqueUnionKeys()
	}
	for _, def := range packets {
		c.examples(def)
	}
	c.clashes()
}

// formatIsKnown stops at a later format, whose keys would all be errors here.
func (c *checker) formatIsKnown(node *syntax.Node) bool {
	if node == nil {
		return true
	}
	format, ok := c.integer(node)
	if ok && format != model.Uint(model.Format) {
		c.errorf(node.Pos, "this schema has format %s, and this pktgen reads format %d", format, model.Format)
		return false
	}
	return true
}

var protocolName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// settings reports whether the encoding is known, without which nothing else can be read.
func (c *checker) settings(top *mapping) bool {
	s := c.schema
	s.Decl = model.Decl{Name: "unnamed", Doc: top.doc(), Pos: top.pos}
	if node := top.need("protocol"); node != nil {
		if name, ok := c.text(node, "the protocol's name"); ok && !protocolName.MatchString(name) {
			c.errorf(node.Pos, "%q cannot name a protocol; use an ASCII letter, then up to 63 letters, digits, _ or -", name)
		} else if ok {
			s.Name, s.Pos = name, node.Pos
		}
	}
	if node := top.take("encoding"); node != nil {
		encoding, ok := oneOf(c, node, model.Binary, model.MessagePack)
		if !ok {
			return false
		}
		s.Encoding = encoding
	}
	if c.binary() {
		c.endian = c.endianOption(top)
		c.ignoreTrailing = c.trailingOption(top)
		return true
	}
	s.Union = "IPacket"
	if node := top.take("union"); node != nil {
		if name, ok := c.text(node, "the name of an interface"); ok && c.validName(name, node.Pos) {
			s.Union = name
		}
	}
	return true
}

func (c *checker) endianOption(m *mapping) model.Endian {
	if node := m.take("endian"); node != nil {
		endian, _ := oneOf(c, node, model.Big, model.Little)
		return endian
	}
	return c.endian
}

func (c *checker) trailingOption(m *mapping) bool {
	if node := m.take("trailing"); node != nil {
		choice, _ := oneOf(c, node, word("error"), word("ignore"))
		return choice == "ignore"
	}
	return c.ignoreTrailing
}
