package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (c *checker) context(section *syntax.Node) {
	for i, pair := range c.pairs(section, "a mapping from names to {type, default}") {
		if i == maxContextVars {
			c.errorf(pair.Key.Pos, "a schema has at most %d contexts", maxContextVars)
			return
		}
		m := c.mapping(pair.Value, "context "+pair.Key.Text, "type", "default", "doc")
		v := &model.ContextVar{Decl: model.Decl{Name: pair.Key.Text, Doc: m.doc(), Pos: pair.Key.Pos}, Index: len(c.schema.Context)}
		if !c.validName(v.Name, v.Pos) {
			continue
		}
		typeNode, defaultNode := m.need("type"), m.need("default")
		if typeNode != nil && c.contextType(v, typeNode) && defaultNode != nil {
			v.Default = c.contextValue(v, defaultNode)
		}
		c.schema.Context = append(c.schema.Context, v)
	}
}

func (c *checker) contextType(v *model.ContextVar, node *syntax.Node) bool {
	name, ok := c.text(node, "a type")
	if !ok || name == "version" {
		return ok
	}
	scalar, isInt := scalars[name]
	var enum *model.Enum
	if def := c.types[name]; def != nil && def.enum != nil && !def.enum.Flags {
		enum, scalar, isInt = def.enum, def.enum.Base, true
	}
	switch {
	case isInt:
		v.Type = &model.Int{Member: scalar, Wire: scalar, Enum: enum, Allowed: scalar.Range()}
	case name == "bool":
		v.Type = &model.Bool{Wire: model.U8}
	default:
		known := func() []string { return append([]string{"version", "bool"}, c.typeNames...) }
		c.errorf(node.Pos, "a context is a version, a bool, an integer or an enum, not %q%s", name, c.hint(name, known))
	}
	return v.Type != nil
}

func (c *checker) contextValue(v *model.ContextVar, node *syntax.Node) model.Num {
	value, _ := parse(c, node, "a value of "+v.Name, func(text string) (model.Num, error) { return interp.ReadContextValue(v, text) })
	return value
}

func (c *checker) contextVar(name string) *model.ContextVar {
	if i := slices.IndexFunc(c.schema.Context, func(v *model.ContextVar) bool { return v.Name == name }); i >= 0 {
		return c.schema.Context[i]
	}
	return nil
}
