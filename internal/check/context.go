package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (c *checker) context(section *syntax.Node) {
	for _, pair := range c.pairs(section, "a mapping from names to {type, default}") {
		m := c.mapping(pair.Value, "context "+pair.Key.Text, "type", "default", "min", "max", "doc")
		v := &model.ContextVar{Decl: model.Decl{Name: pair.Key.Text, Doc: m.doc(), Pos: pair.Key.Pos}, Index: len(c.schema.Context)}
		if !c.validName(v.Name, v.Pos) {
			continue
		}
		typeNode, defaultNode := m.need("type"), m.need("default")
		minNode, maxNode := m.take("min"), m.take("max")
		isTyped := typeNode != nil && c.contextType(v, typeNode)
		shared := c.addContext(v)
		if isTyped && sameContextType(shared, v) {
			c.limitContext(shared, minNode, maxNode)
			c.contextDefault(shared, defaultNode)
		}
		v = shared
		if len(c.schema.Context) > maxContextVars {
			c.errorf(pair.Key.Pos, "a schema has at most %d contexts", maxContextVars)
			return
		}
		c.contexts[pair.Key.Text], c.declares = v, append(c.declares, v)
	}
}

// addContext returns the variable of that name. A name is one fact in all modules, and the last to declare it sets its default.
func (c *checker) addContext(v *model.ContextVar) *model.ContextVar {
	var first *model.ContextVar
	if i := slices.Index(model.Names(c.schema.Context), v.Name); i >= 0 {
		first = c.schema.Context[i]
	}
	switch {
	case first == nil:
	case sameContextType(first, v):
		return first
	case !c.givesWay(first.Decl) && !c.givesWay(v.Decl):
		c.errorf(v.Pos, "the context %s has another type on %v", v.Name, diag.Related(first.Pos))
		return first
	}
	v = c.variable(v)
	c.schema.Context = append(c.schema.Context, v)
	for _, rival := range []*model.ContextVar{first, v} {
		if first != nil && c.givesWay(rival.Decl) {
			rival.Name = model.ContextAlias(c.moduleAt(rival.Pos).Name, rival.Name)
		}
	}
	return v
}

func sameContextType(a, b *model.ContextVar) bool {
	return a.IsVersion() == b.IsVersion() && (a.IsVersion() || model.SameInCode(a.Type, b.Type))
}

// limitContext applies a min and a max, which may be nil. A schema serves only what all of its modules do.
func (c *checker) limitContext(v *model.ContextVar, minNode, maxNode *syntax.Node) {
	node := cmp.Or(maxNode, minNode)
	if _, isBool := v.Type.(*model.Bool); isBool && node != nil {
		c.errorf(node.Pos, "a bool has no order, so the context %s takes no `min` or `max`", v.Name)
		return
	}
	limit := func(node *syntax.Node, otherwise model.Num) model.Num {
		if node == nil {
			return otherwise
		}
		value, ok := parse(c, node, "a value of "+v.Name, func(text string) (model.Num, error) { return interp.ParseContextValue(v, text) })
		if ok && !v.Range().Has(value) && c.module == c.main {
			c.errorf(node.Pos, "%s may be %s on %v, and an importer can only narrow that", v.Name, v.SpellRange(), diag.Related(v.Pos))
			ok = false
		}
		if !ok {
			return otherwise
		}
		return value
	}
	stated := model.Range{Min: limit(minNode, v.Natural().Min), Max: limit(maxNode, v.Natural().Max)}
	switch served := stated.Intersect(v.Range()); {
	case stated.Empty():
		c.errorf(node.Pos, "the context %s has a `min` of %s, which is above its `max` of %s", v.Name, v.Spell(stated.Min), v.Spell(stated.Max))
	case served.Empty():
		c.errorf(node.Pos, "%s may be %s on %v, so no value is left", v.Name, v.SpellRange(), diag.Related(v.Pos))
	case served != v.Natural():
		v.Limits = &served
	}
}

// contextDefault lets an import's default pass where another import rules it out, since the importer may give a third.
func (c *checker) contextDefault(v *model.ContextVar, node *syntax.Node) {
	switch {
	case node == nil:
		v.Default = v.Range().Min
	case c.module == c.main:
		v.Default = c.contextValue(v, node)
	default:
		v.Default, _ = interp.ParseContextValue(v, node.Text) // the import was checked alone
	}
}

// importedDefaults reports a default that one import gives and another does not serve.
func (c *checker) importedDefaults() {
	for _, v := range c.schema.LimitedContexts() {
		if !v.Limits.Has(v.Default) {
			c.errorf(c.schema.Pos, "the imports together let %s be %s, and its default is %s; declare the context here, with another default",
				v.Name, v.SpellRange(), v.Spell(v.Default))
			v.Default = v.Limits.Min // so that no further error follows from it
		}
	}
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
	value, ok := parse(c, node, "a value of "+v.Name, func(text string) (model.Num, error) { return interp.ReadContextValue(v, text) })
	if !ok {
		return v.Range().Min // so that no further error follows from it
	}
	return value
}

// contextVar returns the context of a name such as client or uo.client, or nil.
func (m *module) contextVar(name string) *model.ContextVar {
	owner, name := m.qualified(name)
	return owner.contexts[name]
}

func (m *module) contextNames() []string { return slices.Sorted(maps.Keys(m.contexts)) }
