package check

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (c *checker) context(section *syntax.Node) {
	for _, pair := range c.pairs(section, "a mapping from names to {type, default}") {
		m := c.mapping(pair.Value, "context "+pair.Key.Text, "type", "default", "doc")
		v := &model.ContextVar{Decl: model.Decl{Name: pair.Key.Text, Doc: m.doc(), Pos: pair.Key.Pos}, Index: len(c.schema.Context)}
		if !c.validName(v.Name, v.Pos) {
			continue
		}
		typeNode, defaultNode := m.need("type"), m.need("default")
		if typeNode != nil && c.contextType(v, typeNode) && defaultNode != nil {
			v.Default = c.contextValue(v, defaultNode)
		}
		v = c.addContext(v)
		if len(c.schema.Context) > maxContextVars {
			c.errorf(pair.Key.Pos, "a schema has at most %d contexts", maxContextVars)
			return
		}
		c.contexts[v.Name], c.declares = v, append(c.declares, v)
	}
}

// addContext returns the variable of that name. A name is one fact in all modules, and the last to declare it sets its default.
func (c *checker) addContext(v *model.ContextVar) *model.ContextVar {
	i := slices.Index(model.Names(c.schema.Context), v.Name)
	if i < 0 {
		v = c.variable(v)
		c.schema.Context = append(c.schema.Context, v)
		return v
	}
	first := c.schema.Context[i]
	if first.IsVersion() != v.IsVersion() || !v.IsVersion() && !model.SameInCode(first.Type, v.Type) {
		c.errorf(v.Pos, "the context %s has another type on %v", v.Name, diag.Related(first.Pos))
		return first
	}
	first.Default = v.Default
	return first
}

func (c *checker) contextType(v *model.ContextVar, node *syntax.Node) bool {
	name, ok := c.text(node, "a type")
	if !ok || name == "version" {
		return ok
	}
	scalar, isInt := scalars[name]
	var enum *model.Enum
	if def := c.named(name, node.Pos); def != nil && def.enum != nil && !def.enum.Flags {
		enum, scalar, isInt = def.enum, def.enum.Base, true
	}
	switch {
	case isInt:
		v.Type = &model.Int{Member: scalar, Form: model.Token{Scalar: scalar}, Enum: enum, Allowed: scalar.Range()}
	case name == "bool":
		v.Type = &model.Bool{Form: model.Token{Scalar: model.U8}}
	default:
		known := func() []string { return append([]string{"version", "bool"}, c.visibleTypes()...) }
		c.errorf(node.Pos, "a context is a version, a bool, an integer or an enum, not %q%s", name, c.hint(name, known))
	}
	return v.Type != nil
}

func (c *checker) contextValue(v *model.ContextVar, node *syntax.Node) model.Num {
	value, _ := parse(c, node, "a value of "+v.Name, func(text string) (model.Num, error) { return interp.ReadContextValue(v, text) })
	return value
}

// contextVar returns the context of a name such as client or uo.client, or nil.
func (m *module) contextVar(name string) *model.ContextVar {
	owner, name := m.qualified(name)
	return owner.contexts[name]
}

func (m *module) contextNames() []string { return slices.Sorted(maps.Keys(m.contexts)) }
