package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func shifted(expression, operator string, n int) string {
	if n == 0 {
		return expression
	}
	return fmt.Sprintf("%s %s %d", cs.Grouped(expression), operator, n)
}

func masked(expression string, width int) string {
	return cs.Grouped(expression) + " & " + cs.Hex(model.Scalar{Bits: width}.Mask(), 1)
}

// extractPart returns the bits of a part, shifted down.
func extractPart(word string, wordBits int, part *model.Part) string {
	var pieces []string
	for _, piece := range plan.Pieces(part) {
		bits := shifted(word, ">>", piece.InWord)
		if !piece.AtTop(wordBits) {
			bits = masked(bits, piece.Width)
		}
		pieces = append(pieces, shifted(bits, "<<", piece.InValue))
	}
	return joinBits(pieces)
}

// placePart undoes extractPart. Unless the value is signed, it has no bits above the part's.
func placePart(value string, signed bool, part *model.Part) string {
	var pieces []string
	for i, piece := range plan.Pieces(part) {
		bits := shifted(value, ">>", piece.InValue)
		if signed || i > 0 {
			bits = masked(bits, piece.Width)
		}
		pieces = append(pieces, shifted(bits, "<<", piece.InWord))
	}
	return joinBits(pieces)
}

func joinBits(pieces []string) string {
	if len(pieces) == 1 {
		return pieces[0]
	}
	for i := range pieces {
		pieces[i] = cs.Grouped(pieces[i])
	}
	return strings.Join(pieces, " | ")
}

func (m *method) condition(c model.Cond) string {
	switch c := c.(type) {
	case *model.Truth:
		return m.operand(c.X)
	case *model.Not:
		return "!" + cs.Grouped(m.condition(c.X))
	case *model.And:
		return m.conjunct(c.X) + " && " + m.conjunct(c.Y)
	case *model.Or:
		return m.disjunct(c.X) + " || " + m.disjunct(c.Y)
	case *model.Compare:
		return m.comparison(c)
	}
	panic(model.Unhandled{Case: c})
}

// ContextCondition writes a condition that reads only the variable `context`.
func (g *Output) ContextCondition(c model.Cond) string { return g.conditionIn(c, "context") }

func (g *Output) conditionIn(c model.Cond, context string) string {
	return (&method{Output: g, context: context}).condition(c)
}

func (m *method) comparison(compare *model.Compare) string {
	side := func(x model.Operand) string {
		if compare.Widen != nil {
			return cs.Cast(cs.ScalarType(*compare.Widen), m.operand(x))
		}
		if _, ok := x.(*model.Masked); ok {
			return cs.Grouped(m.operand(x))
		}
		return m.operand(x)
	}
	return fmt.Sprintf("%s %s %s", side(compare.X), compare.Op, side(compare.Y))
}

func (m *method) conjunct(c model.Cond) string {
	if _, ok := c.(*model.Or); ok {
		return cs.Grouped(m.condition(c))
	}
	return m.condition(c)
}

func (m *method) disjunct(c model.Cond) string {
	if _, ok := c.(*model.And); ok {
		return cs.Grouped(m.condition(c))
	}
	return m.condition(c)
}

func (m *method) operand(x model.Operand) string {
	switch x := x.(type) {
	case *model.MemberRef:
		return m.member(x.Member)
	case *model.InnerRef:
		return m.innerRef(x)
	case *model.ContextRef:
		return m.context + "." + names.Pascal(x.Var.Name)
	case *model.Masked:
		return m.operand(x.X) + " & " + m.operand(x.Y)
	case *model.Literal:
		return m.Literal(x)
	}
	panic(model.Unhandled{Case: x})
}

// innerRef reads into a struct. A class that is null counts as all zeros.
func (m *method) innerRef(x *model.InnerRef) string {
	path := m.member(x.Path[0])
	var nulls []string
	for _, member := range x.Path[1:] {
		nulls = append(nulls, path+" == null")
		path += "." + names.Pascal(member.Name)
	}
	if m.Target.hasStructs() {
		return path
	}
	return fmt.Sprintf("(%s ? default(%s) : %s)", strings.Join(nulls, " || "), m.TypeName(model.TypeOf(x)), path)
}

// Literal writes a number, an enum's value or a version.
func (g *Output) Literal(x *model.Literal) string {
	switch {
	case x.Version:
		v := model.UnpackVersion(x.Value)
		return cs.Call("new "+g.Support("Version"), v[0], v[1], v[2], v[3])
	case x.Enum != nil && (x.Member() != nil || !x.Value.IsZero()):
		return cs.EnumValue(g.Type(x.Enum.Name), x.Enum, x.Value)
	case x.Hex && !x.Value.Negative() && !x.Value.IsZero():
		return cs.Hex(x.Value.Bits(), 1)
	}
	return x.Value.String()
}

// contextValue writes a value of a context variable.
func (g *Output) contextValue(v *model.ContextVar, value model.Num) string {
	if _, ok := v.Type.(*model.Bool); ok {
		return v.Spell(value)
	}
	return g.Literal(v.Literal(value))
}

// contextLiteral writes a whole context.
func (g *Output) contextLiteral(context model.Context) string {
	var members []string
	for _, v := range g.Schema.Context {
		members = append(members, names.Pascal(v.Name)+" = "+g.contextValue(v, context[v.Index]))
	}
	return cs.Initializer(g.Support("Context"), members)
}
