package codec

import (
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Literal writes a number, an enum's value or a version.
func (g *Output) Literal(x *model.Literal) string {
	switch {
	case x.Version:
		v := model.UnpackVersion(x.Value)
		return cs.Call("new "+g.Support("Version"), v[0], v[1], v[2], v[3])
	case x.Enum != nil && (x.Member() != nil || !x.Value.IsZero()):
		return cs.EnumValue(g.enumName(x.Enum), x.Enum, x.Value)
	case x.Hex && !x.Value.Negative() && !x.Value.IsZero():
		return cs.Hex(x.Value.Bits(), 1)
	}
	return x.Value.String()
}

// enumName is for an expression, in which a member of the codec with the enum's name would hide it.
func (g *Output) enumName(e *model.Enum) string {
	name := g.Type(e.Name)
	if name == "DecodeInto" || namesInSupport()[name] {
		return g.qualified(name)
	}
	return name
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
