package codec

import (
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

func (m *module) defaultContext() string {
	var c code
	c.listed("const defaultContext: Required<Context> = {", m.variables(func(v *model.ContextVar) string { return shape.ContextValue(v, v.Default) }), "};")
	return c.String()
}

func (m *module) variables(value func(*model.ContextVar) string) (properties []string) {
	for _, v := range m.Schema.Context {
		properties = append(properties, v.Name+": "+value(v))
	}
	return properties
}

// checkVariables returns the function that fills in a context's defaults, and checks the rest.
func (m *module) checkVariables() string {
	var c code
	c.line("function checkVariables(context: Context): Required<Context> {")
	c.indented(func() { c.listed("return {", m.variables(checkedVariable), "};") })
	c.line("}")
	return c.String()
}

func checkedVariable(v *model.ContextVar) string {
	given, path := "context."+v.Name, shape.String(v.Name)
	if shape.IsInherited(v.Name) {
		given = call("ownMember", "context", path)
	}
	given = orElse(given, "defaultContext."+v.Name).text
	if v.IsVersion() {
		return call("checkVersion", given, integer(v.Range().Min, true).bigint(), integer(v.Range().Max, true).bigint(), path)
	}
	if _, isBool := v.Type.(*model.Bool); isBool {
		return call("checkBoolean", given, path)
	}
	big := model.IsBigInt(v.Type)
	return stored(checkInteger(given, v.Range(), big, path), v.Type, big).text
}

// namedStates returns the table of the values that decide which packets exist.
func (m *module) namedStates() string {
	var states []string
	for _, s := range m.Schema.States() {
		words := shape.String(s.Var.Name + " = " + s.Var.Spell(s.Value))
		states = append(states, "["+words+", { "+s.Var.Name+": "+shape.ContextValue(s.Var, s.Value)+" }]")
	}
	var c code
	c.listed("const namedStates: [words: string, state: object][] = [", states, "];")
	return c.String()
}
