package csharp

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// grouped puts an expression in parentheses if it has an operator outside any.
func grouped(expression string) string {
	depth := 0
	for _, r := range expression {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && (r == ' ' || r == '-'):
			return "(" + expression + ")"
		}
	}
	return expression
}

func cast(typeName, expression string) string { return "(" + typeName + ")" + grouped(expression) }

// convert casts an expression unless it already has the type.
func convert(to, from, expression string) string {
	if to == from {
		return expression
	}
	return cast(to, expression)
}

func plus(expression string, n int64) string {
	switch {
	case n > 0:
		return fmt.Sprintf("%s + %d", expression, n)
	case n < 0:
		return fmt.Sprintf("%s - %d", expression, -n)
	}
	return expression
}

func shifted(expression, operator string, n int) string {
	if n == 0 {
		return expression
	}
	return fmt.Sprintf("%s %s %d", grouped(expression), operator, n)
}

func masked(expression string, width int) string {
	return grouped(expression) + " & " + hexLiteral(model.Scalar{Bits: width}.Mask(), 1)
}

// extractPart returns the bits of a part, shifted down.
func extractPart(word string, wordBits int, part *model.Part) string {
	below := partWidth(part)
	var pieces []string
	for _, mask := range part.Masks {
		width, low := bits.OnesCount64(mask), bits.TrailingZeros64(mask)
		piece := shifted(word, ">>", low)
		if low+width < wordBits {
			piece = masked(piece, width)
		}
		below -= width
		pieces = append(pieces, shifted(piece, "<<", below))
	}
	return joinBits(pieces)
}

// placePart undoes extractPart. Unless the value is signed, it has no bits above the part's.
func placePart(value string, signed bool, part *model.Part) string {
	below := partWidth(part)
	var pieces []string
	for i, mask := range part.Masks {
		width := bits.OnesCount64(mask)
		below -= width
		piece := shifted(value, ">>", below)
		if signed || i > 0 {
			piece = masked(piece, width)
		}
		pieces = append(pieces, shifted(piece, "<<", bits.TrailingZeros64(mask)))
	}
	return joinBits(pieces)
}

func partWidth(part *model.Part) (width int) {
	for _, mask := range part.Masks {
		width += bits.OnesCount64(mask)
	}
	return width
}

func joinBits(pieces []string) string {
	if len(pieces) == 1 {
		return pieces[0]
	}
	for i := range pieces {
		pieces[i] = grouped(pieces[i])
	}
	return strings.Join(pieces, " | ")
}

func (m *method) condition(c model.Cond) string {
	switch c := c.(type) {
	case *model.Truth:
		return m.operand(c.X)
	case *model.Not:
		return "!" + grouped(m.condition(c.X))
	case *model.And:
		return m.conjunct(c.X) + " && " + m.conjunct(c.Y)
	case *model.Or:
		return m.disjunct(c.X) + " || " + m.disjunct(c.Y)
	}
	compare := c.(*model.Compare)
	side := func(x model.Operand) string {
		if compare.Widen != nil {
			return cast(scalarType(*compare.Widen), m.operand(x))
		}
		if _, ok := x.(*model.Masked); ok {
			return grouped(m.operand(x))
		}
		return m.operand(x)
	}
	return fmt.Sprintf("%s %s %s", side(compare.X), compare.Op, side(compare.Y))
}

func (m *method) conjunct(c model.Cond) string {
	if _, ok := c.(*model.Or); ok {
		return grouped(m.condition(c))
	}
	return m.condition(c)
}

func (m *method) disjunct(c model.Cond) string {
	if _, ok := c.(*model.And); ok {
		return grouped(m.condition(c))
	}
	return m.condition(c)
}

func (m *method) operand(x model.Operand) string {
	switch x := x.(type) {
	case *model.MemberRef:
		return m.member(x.Member)
	case *model.ContextRef:
		return "context." + names.Pascal(x.Var.Name)
	case *model.Masked:
		return m.operand(x.X) + " & " + m.operand(x.Y)
	}
	return m.literal(x.(*model.Literal))
}

func (g *shard) literal(x *model.Literal) string {
	switch {
	case x.Version:
		v := model.UnpackVersion(x.Value)
		return call("new "+g.Support("Version"), v[0], v[1], v[2], v[3])
	case x.Enum != nil && (x.Member() != nil || !x.Value.IsZero()):
		return enumLiteral(g.Type(x.Enum.Name), x.Enum, x.Value)
	case x.Hex && !x.Value.Negative() && !x.Value.IsZero():
		return hexLiteral(x.Value.Bits(), 1)
	}
	return x.Value.String()
}

// contextValue writes a value of a context variable.
func (g *shard) contextValue(v *model.ContextVar, value model.Num) string {
	if _, ok := v.Type.(*model.Bool); ok {
		return v.Spell(value)
	}
	return g.literal(v.Literal(value))
}

// contextLiteral writes a whole context.
func (g *shard) contextLiteral(context model.Context) string {
	var members []string
	for _, v := range g.schema.Context {
		members = append(members, names.Pascal(v.Name)+" = "+g.contextValue(v, context[v.Index]))
	}
	return initializer(g.Support("Context"), members)
}

func initializer(typeName string, members []string) string {
	if len(members) == 0 {
		return "new " + typeName + "()"
	}
	return "new " + typeName + " { " + strings.Join(members, ", ") + " }"
}

// newArray writes `new T[length]`, where the length goes before the brackets of an item that is an array.
func newArray(itemType, length string) string {
	base, ranks, nested := strings.Cut(itemType, "[")
	if nested {
		ranks = "[" + ranks
	}
	return "new " + base + "[" + length + "]" + ranks
}
