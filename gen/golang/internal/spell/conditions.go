package spell

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// IsNonZero returns the condition that a binary value, which is no struct, holds something other than a new variable does.
func IsNonZero(t model.Type, value Expr) *jen.Statement {
	switch t := t.(type) {
	case *model.Int:
		return value().Op("!=").Lit(0)
	case *model.Bool:
		return value()
	case *model.Float:
		return jen.Qual("math", fmt.Sprintf("Float%dbits", t.Bits)).Call(value()).Op("!=").Lit(0)
	case *model.Text:
		return value().Op("!=").Lit("")
	case *model.Bytes, *model.List:
		return jen.Len(value()).Op(">").Lit(0)
	case *model.Nullable, *model.Union:
		return value().Op("!=").Nil()
	case *model.GUID:
		return value().Op("!=").Parens(jen.Id("GUID").Values())
	case *model.Struct, *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}
