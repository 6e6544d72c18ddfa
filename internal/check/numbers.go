package check

import (
	"math"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// member reads a number of a type, or a member of its enum.
func (c *checker) member(t *model.Int, node *syntax.Node) (model.Num, bool) {
	return parse(c, node, "a number", func(text string) (model.Num, error) { return interp.ParseMember(t, text) })
}

// plainInt returns the integer, enum or flags of that name before any option, or nil.
func (c *checker) plainInt(name string) *model.Int {
	if scalar, ok := scalars[name]; ok {
		return &model.Int{Member: scalar, Wire: scalar}
	}
	if def := c.types[name]; def != nil && def.enum != nil {
		return &model.Int{Member: def.enum.Base, Wire: def.enum.Base, Enum: def.enum}
	}
	return nil
}

// number reads an integer, enum, bool or float with its options, and returns nil for any other type.
func (c *checker) number(spec *typeSpec) model.Type {
	switch spec.name {
	case "bool":
		t := &model.Bool{Wire: model.U8}
		t.Wire, t.Endian = c.storage(spec, t.Wire)
		return t
	case "f32":
		return c.float(spec, 32)
	case "f64":
		return c.float(spec, 64)
	}
	t := c.plainInt(spec.name)
	if t == nil {
		return nil
	}
	t.Wire, t.Endian = c.storage(spec, t.Wire)
	c.offset(spec, t)
	c.limits(spec, t)
	return t
}

// storage reads `stored` and `endian`.
func (c *checker) storage(spec *typeSpec, wire model.Scalar) (model.Scalar, model.Endian) {
	if !c.binary() {
		return wire, model.Big
	}
	if node := spec.take("stored"); node != nil {
		if stored, ok := c.scalar(node); ok {
			wire = stored
		}
	}
	return wire, c.byteOrder(spec.mapping, wire)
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
	if t.Member.Bits > 32 || t.Wire.Bits > 32 {
		c.errorf(node.Pos, "`offset` needs types of at most 32 bits")
		return
	}
	offset, _ := c.bounded(node, "an offset", -math.MaxInt32, math.MaxInt32)
	t.Offset = int64(offset)
}

// limits works out what an encoder takes.
func (c *checker) limits(spec *typeSpec, t *model.Int) {
	natural := t.Decoded().Intersect(t.Member.Range())
	t.Allowed = natural
	if natural.Empty() {
		c.errorf(spec.pos, "no %s can be stored in %s with an offset of %d", t.Member, t.Wire, t.Offset)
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
	if t.Allowed.Empty() {
		c.errorf(spec.pos, "`min` is greater than `max`")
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
	if t.Min, t.Max = limit("min"), limit("max"); t.Min != nil && t.Max != nil && *t.Min > *t.Max {
		c.errorf(spec.pos, "`min` is greater than `max`")
	}
	return t
}

// countType reads the type of a count or length, and returns nil after an error. A packed list's prefix may have any width.
func (c *checker) countType(spec *typeSpec, packed bool) *model.Int {
	t := c.plainInt(spec.name)
	width, isPacked := packedWidth(spec.name)
	switch {
	case packed && isPacked:
		wire := model.Scalar{Bits: width}
		t = &model.Int{Member: wire.Storage(), Wire: wire}
	case t == nil && spec.name != "" && !isBuiltinType(spec.name) && c.types[spec.name] == nil:
		c.unknownType(spec.name, spec.namePos)
		return nil
	case t == nil || t.Enum != nil || t.Wire.Signed || packed:
		c.errorf(spec.namePos, "a count or length needs an unsigned integer type: u8, u16, u32 or, unless the list is packed, u64")
		return nil
	default:
		t.Endian = c.byteOrder(spec.mapping, t.Wire)
	}
	c.countLimits(spec, t)
	spec.refuseRest("a count or length")
	return t
}

func (c *checker) countLimits(spec *typeSpec, t *model.Int) {
	if c.offset(spec, t); t.Offset < 0 {
		t.Member = model.U32 // the count may be more than the wire's type holds
	}
	c.limits(spec, t)
}
