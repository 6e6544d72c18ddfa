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
	if def != nil && def.enum != nil {
		return &model.Int{Member: def.enum.Base, Form: def.form, Enum: def.enum}
	}
	if scalar, ok := oddScalars[name]; ok && def == nil && c.binary() {
		return &model.Int{Member: scalar.Storage(), Form: c.plainForm(scalar)}
	}
	return nil
}

// number reads an integer, enum, bool or float with its options, and returns nil for any other type.
func (c *checker) number(spec *typeSpec) model.Type {
	switch spec.name {
	case "bool":
		return &model.Bool{Form: c.storage(spec, model.U32, c.plainForm(model.U8))}
	case "f32":
		return c.float(spec, 32)
	case "f64":
		return c.float(spec, 64)
	}
	t := c.plainInt(spec.name, spec.namePos)
	if t == nil {
		return nil
	}
	t.Form = c.storage(spec, t.Member, t.Form)
	c.offset(spec, t)
	c.limits(spec, t)
	return t
}

func (c *checker) plainForm(wire model.Scalar) model.Form {
	if !c.binary() {
		return model.Token{Scalar: wire}
	}
	return model.Word{Scalar: wire}
}

// storage applies `stored` and `endian` to a form. A varint takes the width of inCode.
func (c *checker) storage(spec *typeSpec, inCode model.Scalar, form model.Form) model.Form {
	form = c.stored(spec.mapping, inCode, form)
	switch form := form.(type) {
	case model.Word:
		return model.Word{Scalar: form.Scalar, Endian: c.byteOrder(spec.mapping, form.Scalar)}
	case model.Varint:
		if c.binary() && spec.has("endian") {
			c.errorf(spec.take("endian").Pos, "a varint has no byte order")
		}
	case model.BitField, model.Token:
	}
	return form
}

func (c *checker) stored(m *mapping, inCode model.Scalar, otherwise model.Form) model.Form {
	if !c.binary() || !m.has("stored") {
		return otherwise
	}
	switch node := m.take("stored"); {
	case node.Text == "varint":
		return model.Varint{Scalar: inCode}
	case node.Text == "zigzag" && inCode.Signed:
		return model.Varint{Scalar: inCode, Zigzag: true}
	case node.Text == "zigzag":
		c.errorf(node.Pos, "zigzag is for signed integers; use `stored: varint`")
	case diag.Hint(node.Text, []string{"varint", "zigzag"}) != "":
		c.errorf(node.Pos, "expected an integer type, varint or zigzag, found %q%s", node.Text, diag.Hint(node.Text, []string{"varint", "zigzag"}))
	default:
		if scalar, ok := c.wireScalar(node); ok {
			return model.Word{Scalar: scalar}
		}
	}
	return otherwise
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

func (c *checker) float(spec *typeSpec, bits int) *model.Float {
	t := &model.Float{Bits: bits}
	if c.binary() {
		t.Endian = c.endianOption(spec.mapping)
	}
	limit := func(key string) *float64 {
		node := spec.take(key)
		if node == nil {
			return nil
		}
		value, ok := interp.ReadValue(t, node, c.diags).(model.FloatValue)
		f := t.Float64(value)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			c.errorf(node.Pos, "`%s` must be a finite number", key)
		} else if ok {
			return &f
		}
		return nil
	}
	t.Min, t.Max = limit("min"), limit("max")
	if t.Min != nil && t.Max != nil && *t.Min > *t.Max {
		c.errorf(spec.pos, "`min` is greater than `max`")
	}
	return t
}

// countType reads the type of a count or length, and returns nil after an error. A packed list's prefix may have any width.
func (c *checker) countType(spec *typeSpec, packed bool) *model.Int {
	t := c.plainInt(spec.name, spec.namePos)
	width, isPacked := packedWidth(spec.name)
	switch {
	case packed && isPacked:
		t = &model.Int{Form: model.BitField{Scalar: model.Scalar{Bits: width}}}
	case t == nil && spec.name == "varint":
		t = &model.Int{Form: model.Varint{Scalar: model.U32}}
	case t != nil && !packed:
		t.Form = c.storage(spec, t.Member, t.Form)
	case t == nil && spec.name != "" && !isBuiltinType(spec.name) && c.named(spec.name, spec.namePos) == nil:
		c.unknownType(spec.name, spec.namePos)
		return nil
	}
	if t == nil || t.Enum != nil || packed && !isPacked || !canCount(t.Form) {
		c.errorf(spec.namePos, "a count or length needs an unsigned integer type: u8, u16, u32 or, unless the list is packed, u64 or varint")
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
	return t
}

// canCount lets a signed varint count, because protocols that have only that kind use it for lengths too.
func canCount(form model.Form) bool {
	switch form := form.(type) {
	case model.Varint:
		return !form.Zigzag
	case model.Word, model.BitField, model.Token:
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
