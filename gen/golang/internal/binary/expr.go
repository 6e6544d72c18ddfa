package binary

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) expr(x lower.Expr) *jen.Statement { return jen.Add(f.term(x).Code) }

func (f *function) exprs(xs []lower.Expr) (codes []jen.Code) {
	for _, x := range xs {
		codes = append(codes, f.term(x).Code)
	}
	return codes
}

func (f *function) as(x lower.Expr, t lower.Type) *jen.Statement { return f.expr(lower.As(x, t)) }

func (f *function) term(x lower.Expr) spell.Term { return spell.Leaves(f.leaf).Term(x) }

// leaf prints what only a codec can, and returns nothing for the rest.
func (f *function) leaf(x lower.Expr) spell.Term {
	switch x := x.(type) {
	case lower.Const, lower.Float, lower.Self, lower.Member, lower.Has, lower.Context, lower.Binary, lower.Convert, lower.Inside:
		return spell.Term{}
	case *lower.Var:
		return f.vars[x]()
	case lower.Item:
		if pointer := f.items[x.Index]; pointer != nil {
			return spell.Primary(pointer.use())
		}
		return spell.Primary(f.expr(x.List).Index(f.expr(x.Index)))
	case lower.Frame:
		if x.Header == nil {
			return spell.Primary(jen.Id("h"))
		}
		return spell.Primary(jen.Op("&").Add(f.codec.header(x.Header)))
	case lower.Not:
		if holds, ok := x.X.(lower.Holds); ok {
			return spell.Term{Code: f.spot(holds.At).compare("!=", holds.Bytes), Op: "!="}
		}
		return spell.Term{}
	case lower.Apply:
		return f.apply(x)
	case lower.Left:
		return spell.Primary(jen.Len(f.input()))
	case lower.Here:
		return spell.Primary(f.here(x))
	case lower.InPacket:
		return f.inPacket(x.Place)
	case lower.Load:
		if f.Mode == lower.Skim {
			return spell.Primary(skimmedWord(x))
		}
		return spell.Primary(f.spot(x.At).load(x.Word))
	case lower.Bits:
		if f.Mode == lower.Skim {
			return spell.Primary(spell.Apply(names.Camel(bitsHelper("", "At", x.Order)), f.input(), f.expr(x.Bit)))
		}
		return spell.Primary(spell.Apply(names.Camel(bitsHelper("", "At", x.Order)), f.spot(lower.Here{}).from(), f.expr(x.Bit)))
	case lower.Holds:
		return spell.Term{Code: f.spot(x.At).compare("==", x.Bytes), Op: "=="}
	case lower.Before:
		if f.Mode == lower.Skim {
			return spell.Primary(skimmer("beforeTerminator", spell.ByteString(x.Terminator)))
		}
		return spell.Term{Code: jen.Len(spell.Buffer()).Op(">=").Lit(len(x.Terminator)).Op("&&").Add(f.spot(lower.Here{}).compare("!=", x.Terminator)), Op: "&&"}
	case lower.Checksum:
		return spell.Primary(f.checksum(x))
	case lower.SizeOf:
		return spell.Primary(f.invoke(x.Call))
	case lower.BitField: // for targets with narrow words
	}
	panic(model.Unhandled{Case: x})
}

// input returns the bytes that are left, once the cursor has advanced.
func (f *function) input() jen.Code {
	if f.Mode == lower.Skim {
		return skimmer("rest")
	}
	return spell.Buffer()
}

func (f *function) apply(x lower.Apply) spell.Term {
	helper := func(name string) spell.Term { return spell.Primary(spell.Apply(name, f.exprs(x.Args)...)) }
	first := x.Args[0]
	switch x.Function {
	case lower.Min, lower.Max, lower.Zigzag, lower.Unzigzag, lower.VarintSize, lower.SelfCounted, lower.Floor, lower.GUIDOf, lower.GUIDHigh, lower.GUIDLow:
		return helper(string(x.Function))
	case lower.Len, lower.BitOfBool, lower.TextUnits, lower.Choose, lower.Quotient, lower.Remainder, lower.ShiftLeft, lower.ShiftRight,
		lower.Ones, lower.OnesOfAll, lower.OrZero, lower.TagOf:
		return spell.Term{}
	case lower.Same:
		return f.same(first, x.Args[1])
	case lower.IsSet:
		return f.isSet(first)
	case lower.IsNamed:
		return spell.Primary(f.receiver(first).Dot("isNamed").Call())
	case lower.IsNaN:
		return spell.Primary(spell.IsNaN(first.Type().Model.(*model.Float), f.expr(first)))
	case lower.BitsOfFloat:
		return spell.Primary(jen.Qual("math", fmt.Sprintf("Float%dbits", x.Result.Scalar.Bits)).Call(f.expr(first)))
	case lower.FloatOfBits:
		return spell.Primary(jen.Qual("math", fmt.Sprintf("Float%dfrombits", first.Type().Scalar.Bits)).Call(f.expr(first)))
	case lower.SignExtend:
		width, _ := lower.ConstantOf(x.Args[1])
		unused := spell.Primary(jen.Lit(x.Result.Scalar.Bits - width))
		return spell.Primary(spell.TypeOf(x.Result).Call(f.term(first).Join("<<", unused).Code)).Join(">>", unused)
	case lower.UpTo:
		return spell.Primary(spell.Apply("bytesUpTo", append([]jen.Code{f.input()}, f.exprs(x.Args)...)...))
	case lower.Distance:
		return f.term(x.Args[1]).Join("-", f.term(first))
	}
	panic(model.Unhandled{Case: x.Function})
}

// bitsHelper returns a name with the order of some bits in it, such as putLowBits.
func bitsHelper(before, after string, order model.Endian) string {
	if order.IsBig() {
		return before + "HighBits" + after
	}
	return before + "LowBits" + after
}
