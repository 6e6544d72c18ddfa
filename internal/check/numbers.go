package check

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// member reads a number of a type, or a member of its enum.
func (c *checker) member(t *model.Int, node *syntax.Node) (model.Num, bool) {
	return parse(c, node, "a number", func(text string) (model.Num, error) { return interp.ParseMember(t, text) })
}

// plainInt returns the integer, enum or flags that a name at pos stands for, before any option, or nil.
func (c *checker) plainInt(name string, pos diag.Pos) *model.Int {
	if scalar, ok := scalars[name]; ok {
		return &model.Int{Member: scalar, Form: c.plainForm(scalar)}
	}
	def := c.named(name, pos)
	if def != nil && def.kind == convertedKind {
		t, _ := c.convertedType(def, pos).(*model.Int)
		return t
	}
	if def != nil && def.kind == enumKind && c.enumOf(def, pos) != nil {
		return &model.Int{Member: def.enum.Base, Form: def.form, Enum: def.enum}
	}
	if scalar, ok := oddScalars[name]; ok && def == nil && c.binary() {
		return &model.Int{Member: scalar.Storage(), Narrow: narrowBits(scalar), Form: c.plainForm(scalar)}
	}
	return nil
}

func narrowBits(scalar model.Scalar) int {
	if scalar == scalar.Storage() {
		return 0
	}
	return scalar.Bits
}

// isBrokenNumber reports whether a type is a converted one that has an error, reported elsewhere.
func (c *checker) isBrokenNumber(spec *typeSpec) bool {
	def := c.named(spec.name, spec.namePos)
	return def != nil && def.kind == convertedKind && def.converted == nil
}

// anyInt is plainInt for a place that also takes the widths of a bits block.
func (c *checker) anyInt(name string, pos diag.Pos) *model.Int {
	t := c.plainInt(name, pos)
	if scalar, ok := bitScalar(name); t == nil && ok && c.binary() && c.named(name, pos) == nil {
		return &model.Int{Member: scalar.Storage(), Narrow: narrowBits(scalar), Form: model.BitField{Scalar: scalar}}
	}
	return t
}

// number reads an integer, enum, bool or float with its options, and returns nil for any other type.
func (c *checker) number(spec *typeSpec) (number model.Type) {
	said := c.spellingOf(spec)
	switch t := c.anyInt(spec.name, spec.namePos); {
	case spec.name == "bool":
		form := c.storage(spec, model.U32, c.plainForm(model.U8))
		if number = (&model.Bool{Form: form}); !form.Range().Covers(model.Holdable(number)) {
			c.errorf(spec.pos, "a bool is stored as 0 or 1, and %s holds %s", form, form.Range())
		}
	case spec.name == "f32":
		number, said.near = c.float(spec, 32), c.near(spec)
	case spec.name == "f64":
		number, said.near = c.float(spec, 64), c.near(spec)
	case t == nil:
		if def := c.named(spec.name, spec.namePos); def != nil && def.kind == convertedKind && !def.busy {
			return c.convertedType(def, spec.namePos)
		}
		return nil
	default:
		t.Form = c.storage(spec, t.Member, t.Form)
		c.offset(spec, t)
		c.limits(spec, t)
		if number = t; t.Enum == nil {
			said.near = c.near(spec)
		}
	}
	c.spell(number, said)
	return number
}

func (c *checker) spellingOf(spec *typeSpec) spelling {
	def := c.named(spec.name, spec.namePos)
	return spelling{stored: spec.has("stored") || def != nil && def.stored, limited: spec.has("min") || spec.has("max"), ordered: spec.has("endian")}
}

func (c *checker) spell(t model.Type, said spelling) {
	if said != (spelling{}) {
		c.spellings[t] = said
	}
}

func (c *checker) near(spec *typeSpec) (width int) {
	if c.binary() && spec.has("near") {
		width, _ = c.bounded(spec.take("near"), "the bits of a `near` difference", 2, maxNearBits)
	}
	return width
}

func (c *checker) plainForm(wire model.Scalar) model.Form {
	if !c.binary() {
		return model.Token{Scalar: wire}
	}
	return model.Word{Scalar: wire}
}

// storage applies `stored` and `endian` to a form. A varint takes the width of inCode.
func (c *checker) storage(spec *typeSpec, inCode model.Scalar, form model.Form) model.Form {
	return c.ordered(spec, c.stored(spec.mapping, inCode, form))
}

func (c *checker) ordered(spec *typeSpec, form model.Form) model.Form {
	switch form := form.(type) {
	case model.Word:
		return model.Word{Scalar: form.Scalar, Endian: c.byteOrder(spec.mapping, form.Scalar)}
	case model.Varint:
		if c.binary() && spec.has("endian") {
			c.errorf(spec.take("endian").Pos, "a varint has no byte order")
		}
	case *model.Converted:
		if spec.has("endian") {
			c.errorf(spec.take("endian").Pos, "%s has no byte order but that of its `wire`", form)
		}
	case model.BitField, model.BitRange:
		if spec.has("endian") {
			c.errorf(spec.take("endian").Pos, "%s has no byte order; its `bits` block, or its list's `endian`, gives the order of its bits", form)
		}
	case model.Token:
	}
	return form
}

func (c *checker) stored(m *mapping, inCode model.Scalar, otherwise model.Form) model.Form {
	if !c.binary() || !m.has("stored") {
		return otherwise
	}
	node := m.take("stored")
	switch def := c.named(node.Text, node.Pos); {
	case def != nil && def.kind == convertedKind:
		converted := c.convertedType(def, node.Pos)
		if t, ok := converted.(*model.Int); ok && t.Enum == nil {
			return t.Form
		} else if converted != nil {
			c.errorf(node.Pos, "`stored` needs an integer, and %s is %s", def.Name, converted)
		}
	case node.Text == "varint":
		return model.Varint{Scalar: inCode}
	case node.Text == "zigzag" && inCode.Signed:
		return model.Varint{Scalar: inCode, Zigzag: true}
	case node.Text == "zigzag":
		c.errorf(node.Pos, "zigzag is for signed integers; use `stored: varint`")
	case diag.Hint(node.Text, []string{"varint", "zigzag"}) != "":
		c.errorf(node.Pos, "expected an integer type, varint or zigzag, found %q%s", node.Text, diag.Hint(node.Text, []string{"varint", "zigzag"}))
	default:
		if scalar, ok := bitScalar(node.Text); ok {
			return formOfWidth(scalar)
		}
		if scalar, ok := c.wireScalar(node); ok {
			return model.Word{Scalar: scalar}
		}
	}
	return otherwise
}

// formOfWidth returns a word if the language has one that wide, and otherwise bits.
func formOfWidth(scalar model.Scalar) model.Form {
	if scalar == scalar.Storage() || oddScalars[scalar.String()] == scalar {
		return model.Word{Scalar: scalar}
	}
	return model.BitField{Scalar: scalar}
}

func (c *checker) byteOrder(m *mapping, wire model.Scalar) model.Endian {
	if endian := c.endianOption(m); wire.Bits > 8 {
		return endian
	}
	return model.Big
}

func (c *checker) offset(spec *typeSpec, t *model.Int) {
	if !c.binary() || !spec.has("offset") {
		return
	}
	node := spec.take("offset")
	if t.Member.Bits > 32 || t.Form.Holds().Bits > 32 {
		c.errorf(node.Pos, "`offset` needs types of at most 32 bits")
		return
	}
	offset, _ := c.bounded(node, "an offset", -math.MaxInt32, math.MaxInt32)
	t.Offset = int64(offset)
}

// limits applies `min` and `max`.
func (c *checker) limits(spec *typeSpec, t *model.Int) {
	natural := t.Natural()
	t.Allowed = natural
	if natural.Empty() {
		c.errorf(spec.pos, "no %s can be stored in %s with an offset of %d", t.Member, t.Form, t.Offset)
		return
	}
	limit := func(key string, bound *model.Num) {
		node := spec.take(key)
		if node == nil {
			return
		}
		if n, ok := c.member(t, node); ok && natural.Has(n) {
			*bound = n
		} else if ok {
			c.errorf(node.Pos, "%s is outside %s, which is what this field can hold", n, natural)
		}
	}
	limit("min", &t.Allowed.Min)
	limit("max", &t.Allowed.Max)
	isAllowed := func(m *model.EnumMember) bool { return t.Allowed.Has(m.Value) }
	if t.Allowed.Empty() {
		c.errorf(spec.pos, "`min` is greater than `max`")
	} else if t.Closed() && !t.Takes(t.Allowed.Min) && !slices.ContainsFunc(t.Enum.Members, isAllowed) {
		c.errorf(spec.pos, "%s is closed, and has no member from %s, which is what this field can hold", t.Enum.Name, t.Allowed)
	}
}

// countType reads the type of a count or length, and returns nil after an error.
func (c *checker) countType(spec *typeSpec) *model.Int {
	t, said := c.anyInt(spec.name, spec.namePos), c.spellingOf(spec)
	switch {
	case t == nil && c.isBrokenNumber(spec):
		return nil
	case t == nil && spec.name == "varint":
		t = &model.Int{Form: model.Varint{Scalar: model.U32}}
	case t != nil:
		t.Form = c.storage(spec, t.Member, t.Form)
	case t == nil && spec.name != "" && !isBuiltinType(spec.name) && c.named(spec.name, spec.namePos) == nil:
		c.unknownType(spec.name, spec.namePos)
		return nil
	}
	if t == nil || t.Enum != nil || !canCount(t.Form) {
		c.errorf(spec.namePos, "a count or length needs an unsigned integer type: u8, u16, u32, u64 or varint")
		return nil
	}
	wire := t.Form.Holds()
	if wire.Signed {
		t.Form = model.Varint{Scalar: model.Scalar{Bits: wire.Bits}}
	}
	t.Member = t.Form.Holds().Storage()
	c.countLimits(spec, t)
	if wire.Signed {
		t.Allowed = t.Allowed.Intersect(model.Range{Max: wire.Range().Max.Plus(-t.Offset)})
	}
	spec.refuseRest("a count or length")
	c.spell(t, said)
	return t
}

// canCount lets a signed varint count, because protocols that have only that kind use it for lengths too.
func canCount(form model.Form) bool {
	switch form := form.(type) {
	case model.Varint:
		return !form.Zigzag
	case model.Word, model.BitField, model.BitRange, model.Token, *model.Converted:
		return !form.Holds().Signed
	}
	panic(model.Unhandled{Case: form})
}

func (c *checker) countLimits(spec *typeSpec, t *model.Int) {
	c.offset(spec, t)
	if t.Offset < 0 {
		t.Member = model.U32 // the count may be more than the wire's type holds
	}
	c.limits(spec, t)
}
