package spell

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// apply prints the functions that a schema's conditions and formulas need.
func (own Leaves) apply(x lower.Apply) Term {
	var args []jen.Code
	for _, arg := range x.Args {
		args = append(args, own.Term(arg).Code)
	}
	switch x.Function {
	case lower.Len, lower.Quotient, lower.Remainder, lower.OnesOfAll:
		return Primary(Apply(string(x.Function), args...))
	case lower.Choose:
		_, first := x.Args[1].(lower.Const)
		if _, second := x.Args[2].(lower.Const); first && second {
			return Primary(jen.Id("choose").Types(TypeOf(x.Result)).Call(args...))
		}
		return Primary(Apply("choose", args...))
	case lower.ShiftLeft:
		return own.Term(x.Args[0]).Join("<<", own.Term(x.Args[1]))
	case lower.ShiftRight:
		return own.Term(x.Args[0]).Join(">>", own.Term(x.Args[1]))
	case lower.BitOfBool:
		return Primary(Apply("boolByte", args...))
	case lower.TextUnits:
		return Primary(textUnits(x.Charset, args[0]))
	case lower.Ones:
		return Primary(jen.Qual("math/bits", "OnesCount64").Call(args...))
	case lower.OrZero:
		if !IsPointer(x.Args[0].Type().Model.(*model.Nullable)) {
			return own.Term(x.Args[0])
		}
		return Primary(Apply("orZero", args...))
	case lower.TagOf:
		return Primary(Apply(TagFunction(x.Args[0].Type().Model.(*model.Union).UnionDecl), args...))
	case lower.IsSet, lower.IsNamed, lower.IsNaN, lower.Floor, lower.Same, lower.BitsOfFloat, lower.FloatOfBits, lower.SignExtend, lower.Zigzag,
		lower.Unzigzag, lower.VarintSize, lower.SelfCounted, lower.Min, lower.Max, lower.UpTo, lower.Distance, lower.GUIDOf, lower.GUIDHigh, lower.GUIDLow:
	}
	panic(model.Unhandled{Case: x.Function})
}

// TagFunction names the function that returns the tag of a union's case.
func TagFunction(u *model.UnionDecl) string { return "tagOf" + names.Go(u.Name) }

// textUnits returns the code units of a text, without a NUL.
func textUnits(charset model.Charset, value jen.Code) jen.Code {
	switch charset {
	case model.ASCII, model.UTF8:
		return jen.Len(value)
	case model.CP1251, model.CP1252:
		return jen.Qual("unicode/utf8", "RuneCountInString").Call(value)
	case model.UTF16BE, model.UTF16LE:
		return Apply("utf16Units", value)
	}
	panic(model.Unhandled{Case: charset})
}
