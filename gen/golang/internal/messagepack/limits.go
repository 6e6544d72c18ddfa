package messagepack

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// checkPacked returns the statement that refuses a number which is about to be written, if it has limits.
func checkPacked(t model.Type, value jen.Code, place valuePlace) []jen.Code {
	operand := func() *jen.Statement { return jen.Add(value) }
	if strings.HasPrefix(operand().GoString(), "*") {
		operand = func() *jen.Statement { return jen.Parens(value) } // a method may be called on it
	}
	past, mustBe := spell.PastLimits(t, operand, spell.AnyInCode)
	if past == nil {
		return nil
	}
	return []jen.Code{jen.If(past).Block(jen.Return(jen.Nil(), place.blame(spell.Apply("outOfRange", jen.Lit(""), value, jen.Lit(mustBe)))))}
}

// unpackLimited prints the function that reads a number that has limits.
func (plan *packPlan) unpackLimited(f *jen.File, t model.Type) {
	n := spell.Ident("n")
	past, mustBe := spell.PastLimits(t, n, spell.AnyInCode)
	spell.Declare(f).Func().Id(plan.unpackHelper(t)).Params(jen.Id("u").Op("*").Id("unpacker"), jen.Id("pos").Int(), jen.Id("v").Op("*").Add(spell.Type(t))).
		Params(jen.Int(), packetErrorType()).Block(
		spell.Idents("end", "err").Op(":=").Add(spell.ApplyTo(plan.unpackHelper(withoutLimits(t)), "u", "pos", "v")),
		jen.If(n().Op(":=").Op("*").Id("v"), jen.Err().Op("==").Nil().Op("&&").Parens(past)).Block(
			jen.Return(jen.Lit(0), spell.Apply("outOfRange", jen.Lit(""), n(), jen.Lit(mustBe)).Dot("readAt").Call(spell.ApplyTo("at", "u.b", "pos"))),
		),
		jen.Return(spell.Idents("end", "err")),
	)
}

// readType returns the type that a member is read as.
func readType(m *model.Member) model.Type {
	if m.Lenient {
		return withoutLimits(m.Type)
	}
	return m.Type
}

// withoutLimits returns a type that is the same in code, and takes every number. It leaves records as they are.
func withoutLimits(t model.Type) model.Type {
	switch t := t.(type) {
	case *model.Int:
		open := &model.Int{Member: t.Member, Form: t.Form, Allowed: t.Member.Range()}
		if t.Enum != nil {
			enum := *t.Enum
			enum.Closed, open.Enum = false, &enum
		}
		return open
	case *model.Float:
		return &model.Float{Bits: t.Bits, Form: t.Form}
	case *model.List:
		return &model.List{Item: withoutLimits(t.Item), Array: t.Array}
	case *model.Map:
		return &model.Map{Key: withoutLimits(t.Key), Value: withoutLimits(t.Value)}
	case *model.Nullable:
		return &model.Nullable{Elem: withoutLimits(t.Elem)}
	case *model.Bool, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return t
}

// leftOut returns the statement for a member that the input does not have.
func (plan *packPlan) leftOut(m *model.Member) jen.Code {
	if m.Required() {
		return jen.Return(jen.Lit(0), jen.Id("u").Dot("lacksMember").Call(jen.Id("pos"), jen.Lit(m.Name)))
	}
	return plan.setDefault(m)
}
