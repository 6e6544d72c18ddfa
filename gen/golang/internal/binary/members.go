package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// isSet returns the condition that a value holds something other than a new variable does.
func (f *function) isSet(value lower.Expr) spell.Term {
	t := value.Type()
	switch {
	case t.Kind == lower.IsBool:
		return f.term(value)
	case t.Kind == lower.IsInteger:
		return spell.Term{Code: f.expr(value).Op("!=").Lit(0), Op: "!="}
	case isFewChanges(model.RecordOf(t.Model)): // nearly always asked of zeros, in a loop where a call would cost most
		return f.anyBitSet(value, model.RecordOf(t.Model))
	case model.RecordOf(t.Model) != nil:
		return spell.Primary(f.expr(value).Dot(f.codec.needMethod(model.RecordOf(t.Model), "isSet", f.codec.isSetMethod)).Call())
	}
	return spell.Term{Code: spell.IsNonZero(t.Model, func() *jen.Statement { return f.expr(value) }), Op: "!="}
}

// anyBitSet is isSet for a struct of numbers, with one branch for all.
func (f *function) anyBitSet(value lower.Expr, r *model.Record) spell.Term {
	all := jen.Null()
	for i, m := range r.Members {
		bits := lower.BitsOf(lower.Member{Of: value, Member: m})
		if i > 0 {
			all.Op("|")
		}
		if i > 0 && i%4 == 0 {
			all.Line()
		}
		all.Add(f.as(bits, lower.Uint64))
	}
	return spell.Term{Code: all.Op("!=").Lit(0), Op: "!="}
}

// isFewChanges reports whether a record, which may be nil, holds the changes of a few numbers.
func isFewChanges(r *model.Record) bool {
	const most = 16
	return r != nil && r.Changes != nil && len(r.Members) <= most &&
		!slices.ContainsFunc(r.Members, func(m *model.Member) bool { return model.NumberForm(m.Type) == nil })
}

// clear returns the statement that makes a value zero, and keeps the memory of its slices.
func (f *function) clear(target lower.Expr) jen.Code {
	value := f.expr(target)
	if target.Type().Kind == lower.IsBool {
		return value.Op("=").False()
	}
	switch t := target.Type().Model.(type) {
	case nil, *model.Int, *model.Bool, *model.Float:
		return value.Op("=").Lit(0)
	case *model.Text:
		return value.Op("=").Lit("")
	case *model.Bytes, *model.List:
		return value.Op("=").Add(f.expr(target)).Index(jen.Empty(), jen.Lit(0))
	case *model.Struct, *model.Nested:
		if _, isSelf := target.(lower.Self); isSelf && !holdsSlices(t) {
			value = jen.Op("*").Add(value)
		}
		if !holdsSlices(t) {
			return value.Op("=").Add(spell.Type(t)).Values()
		}
		return value.Dot(f.codec.needMethod(model.RecordOf(t), "reset", f.codec.resetMethod)).Call()
	case *model.Nullable, *model.Union:
		return value.Op("=").Nil()
	case *model.GUID:
		return value.Op("=").Add(spell.Type(t)).Values()
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: target.Type().Model})
}

// holdsSlices reports whether a value has memory that is worth keeping.
func holdsSlices(t model.Type) bool {
	switch t.(type) {
	case *model.Struct, *model.Nested:
		return slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return holdsSlices(m.Type) })
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Nullable, *model.Union, *model.GUID:
		return false
	case *model.Bytes, *model.List, *model.Map, *model.Timestamp, *model.Any:
	}
	return true
}

// valuesOf returns the members of the receiver, each followed by its flag if it is optional.
func valuesOf(r *model.Record) (values []lower.Expr) {
	for _, m := range r.Members {
		member := lower.Member{Of: lower.Self{Record: r}, Member: m}
		values = append(values, member)
		if m.Optional {
			values = append(values, lower.Has(member))
		}
	}
	return values
}

func (c *printer) resetMethod(r *model.Record) jen.Code {
	f := c.newFunction(&lower.Func{})
	for _, value := range valuesOf(r) {
		f.emit(f.clear(value))
	}
	return jen.Params().Block(f.code...)
}

func (c *printer) isSetMethod(r *model.Record) jen.Code {
	f, anySet := c.newFunction(&lower.Func{}), jen.False()
	for i, value := range valuesOf(r) {
		if i == 0 {
			anySet = jen.Add(f.isSet(value).Code)
		} else {
			anySet.Op("||").Line().Add(f.isSet(value).Code)
		}
	}
	return jen.Params().Bool().Block(jen.Return(anySet))
}
