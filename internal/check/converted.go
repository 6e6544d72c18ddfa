package check

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// convertedType returns what a converted type is in a field, before any option, or nil after an error.
func (c *checker) convertedType(def *definition, use diag.Pos) model.Type {
	if c.start(def, use) {
		def.converted, def.busy = c.convert(def), false
	}
	switch t := def.converted.(type) {
	case *model.Int:
		return &model.Int{Member: t.Member, Narrow: t.Narrow, Enum: t.Enum, Form: t.Form}
	case *model.Bool:
		return &model.Bool{Form: t.Form}
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Union, *model.Nullable,
		*model.Timestamp, *model.GUID, *model.Any:
	}
	return nil
}

// start reports whether an enum or a converted type, which may need each other, is yet to be built. It is then busy.
func (c *checker) start(def *definition, use diag.Pos) bool {
	if def.busy {
		c.errorf(use, "%s is declared in terms of itself", def.Name)
	}
	if def.started {
		return false
	}
	def.started, def.busy = true, true
	return true
}

func (c *checker) convert(def *definition) model.Type {
	errorsBefore := c.diags.Errors()
	m := c.mapping(def.node, def.Name, "type", "min", "max", "wire", "value", "doc")
	m.pos, def.Doc = def.Pos, m.doc()
	typeNode, wire, formula := m.need("type"), m.need("wire"), m.need("value")
	if !c.binary() {
		c.errorf(def.Pos, "`wire` is for binary schemas; MessagePack sends a number in its own way")
		return nil
	}
	plain := c.plainOfConverted(typeNode, m)
	if plain == nil {
		return nil
	}
	value, isInt := plain.(*model.Int)
	if !isInt {
		value = &model.Int{Member: model.U8, Form: model.Byte, Allowed: model.Holdable(plain)}
	}
	form := &model.Converted{Decl: def.Decl, Values: value.Allowed, Scalar: model.Scalar{Bits: value.Member.Bits, Signed: value.Allowed.Min.Negative()}}
	if !c.digits(form, value, wire, formula) || c.diags.Errors() > errorsBefore || !c.roundTrips(form, value) {
		return nil
	}
	if isInt {
		return &model.Int{Member: value.Member, Narrow: value.Narrow, Enum: value.Enum, Form: form}
	}
	return &model.Bool{Form: form}
}

// plainOfConverted reads the type that code has, with its limits.
func (c *checker) plainOfConverted(node *syntax.Node, m *mapping) model.Type {
	if node == nil {
		return nil
	}
	spec := c.typeSpec(node)
	if spec == nil {
		return nil
	}
	spec.rest = append(m.rest, spec.rest...)
	errorsBefore, t := c.diags.Errors(), c.number(spec)
	integer, isInt := t.(*model.Int)
	switch {
	case c.diags.Errors() > errorsBefore:
	case t == nil && c.named(spec.name, spec.namePos) == nil && !isBuiltinType(spec.name):
		c.unknownType(spec.name, spec.namePos)
	case model.FormOf(t) == nil || model.ConvertedOf(model.FormOf(t)) != nil || isInt && integer.Offset != 0:
		c.errorf(node.Pos, "the `type` of a converted type is a plain integer, an enum or a bool")
	default:
		spec.refuseRest("a converted type")
		return t
	}
	return nil
}

// digits reads `wire` and `value`, and reports whether they are usable.
func (c *checker) digits(form *model.Converted, value *model.Int, wire, formula *syntax.Node) bool {
	errorsBefore, b := c.diags.Errors(), c.newRecord(form.Decl, nil)
	b.isWire, b.forU64, form.Wire = true, isU64(value), b.record
	b.fields(wire)
	if e := b.expression(formula, "formula"); e != nil {
		anyDigit := func(*model.Member) bool { return true }
		form.Value = b.afterwards(value, anyDigit).number(e, refTo(&model.Member{Type: value}))
	}
	if first := b.names["value"]; first != nil {
		c.errorf(first.pos, "in `wire`, value is the name of what is sent; choose another")
		return false
	}
	b.addMember(b.declare("value", form.Pos), model.Decl{Name: "value", Pos: form.Pos}, value, false)
	b.record.Items = b.items
	b.resolveComputed()
	model.Walk(b.items, c.refuseOddDigit)
	if b.isBrokenSince(errorsBefore) || form.Value == nil {
		return false
	}
	switch b.record.Size = (model.Sizer{}).Items(b.items); {
	case b.record.Size.Min == 0:
		c.errorf(form.Pos, "%s must take at least one byte, whatever its value", form.Name)
	case len(b.record.Computed) > maxDigits:
		c.errorf(form.Pos, "%s has %d fields in `wire`; the limit is %d", form.Name, len(b.record.Computed), maxDigits)
	default:
		return true
	}
	return false
}

func (c *checker) refuseOddDigit(item model.Item) {
	var decl model.Decl
	var t model.Type
	switch item := item.(type) {
	case *model.Field:
		decl, t = item.Decl, item.Type
		if item.Member.Secret {
			c.errorf(decl.Pos, "`secret` does not apply in `wire`; give it to the fields of this type")
		}
	case *model.Const:
		decl, t = item.Decl, item.Type
	case *model.Pad:
		decl = item.Decl
	case *model.Count, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		return
	}
	if form := model.FormOf(t); form == nil || model.IsBitForm(form) || model.ConvertedOf(form) != nil {
		c.errorf(decl.Pos, "a field of `wire` is a plain integer, enum or bool of whole bytes, or a varint; for some bits of a word, use `split`")
	} else if model.IsLenient(item) {
		c.errorf(decl.Pos, "`lenient` does not apply in `wire`; give it to the fields of this type")
	}
}

// roundTrips tries every value of a narrow type, and a sample of a wide one.
func (c *checker) roundTrips(form *model.Converted, value *model.Int) bool {
	cost, constants := formulaCost(form)
	span := form.Values.Span()
	form.Proven = span < maxTriedValues && span*cost < maxTriedSteps
	var tries []model.Num
	for i := uint64(0); form.Proven && i <= span; i++ {
		tries = append(tries, form.Values.Min.Plus(int64(i)))
	}
	if !form.Proven {
		tries = sampleOf(form.Values, constants)
	}
	for _, n := range tries {
		if c.triedSteps += cost; c.triedSteps > maxTriedStepsInAll {
			c.errorf(form.Pos, "with %s, the converted types are too many or too long to try", form.Name)
			return false
		}
		if !value.Takes(n) {
			continue
		}
		if fault := form.Fault(n); fault != "" {
			c.errorf(form.Pos, "the formulas of %s are wrong for the value %s: %s; mend them, or rule it out with `min` or `max`", form.Name, n, fault)
			return false
		}
	}
	return true
}

// formulaCost returns about how many steps one value takes, and the constants in the formulas.
func formulaCost(form *model.Converted) (steps uint64, constants []model.Num) {
	visit := func(x model.Operand) {
		steps++
		if literal, ok := x.(*model.Literal); ok && len(constants) < maxTriedConstants && !slices.Contains(constants, literal.Value) {
			constants = append(constants, literal.Value)
		}
	}
	model.Inspect(form.Value, visit, nil)
	model.Walk(form.Wire.Items, func(item model.Item) {
		model.Formulas(item, func(x model.Operand) { model.Inspect(x, visit, nil) })
		if choice, ok := item.(*model.Choice); ok {
			for _, arm := range choice.Arms {
				model.InspectCond(arm.When, visit, nil)
			}
		}
	})
	return steps, constants
}

// sampleOf returns the numbers around the edges of a range and around the powers of two and of some constants, and then seeded ones of every length.
func sampleOf(values model.Range, constants []model.Num) (sample []model.Num) {
	around := func(n model.Num) {
		for _, by := range []int64{0, -1, 1} {
			near, ok := model.Add.Apply(n, model.Signed(by))
			negated, _ := model.Subtract.Apply(model.Num{}, near)
			for _, n := range []model.Num{near, negated} {
				if ok && values.Has(n) {
					sample = append(sample, n)
				}
			}
		}
	}
	around(model.Num{})
	for _, base := range append(constants, model.Uint(2)) {
		power, fits := base, true
		for i := 0; i < 64 && fits; i++ {
			around(power)
			power, fits = model.Multiply.Apply(power, base)
		}
	}
	around(values.Min)
	around(values.Max)
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // every run must try the same
	for range triedAtRandom {
		distance := random.Uint64() >> random.IntN(64)
		if span := values.Span(); distance > span {
			distance %= span + 1
		}
		n, _ := model.Add.Apply(values.Min, model.Uint(distance))
		sample = append(sample, n)
		if values.Min.Negative() {
			around(model.Uint(distance))
		}
	}
	return sample
}

func hasVarint(form *model.Converted) (found bool) {
	model.Walk(form.Wire.Items, func(item model.Item) {
		digit := (&model.HeaderField{Item: item}).Form()
		found = found || digit != nil && !digit.Size().Fixed()
	})
	return found
}
