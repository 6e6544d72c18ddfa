package wireshark

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// ownPreferences are those that the Lua files add.
var ownPreferences = []string{"ports", "show_secrets", "litenetlib", "litenetlib_version", "client_packet", "server_packet"}

// startsAPreference reports a name that the protocol cannot have, because Wireshark would abort.
func (d *dissector) startsAPreference(protocol string) bool {
	return slices.ContainsFunc(append(model.Names(d.schema.Context), "show_secrets"), func(name string) bool {
		return strings.HasPrefix(strings.ToLower(names.Wireshark(name)), strings.ToLower(protocol)+"_")
	})
}

func (d *dissector) contexts() *luaTable {
	t, taken := block(""), slices.Clone(ownPreferences)
	for _, v := range d.schema.Context {
		preference := strings.ToLower(names.Wireshark(v.Name))
		for slices.Contains(taken, preference) {
			preference += "_"
		}
		taken = append(taken, preference)
		context := table("").set("name", quote(v.Name)).set("preference", quote(preference)).set("default", quote(spellDefault(v))).set("doc", quote(oneLine(v.Doc)))
		if !v.IsVersion() {
			context.set("type", d.scalarType(v.Type))
		}
		if v.Limits != nil {
			d.parts["contexts"] = true
			context.set("min", num(v.Limits.Min)).set("max", num(v.Limits.Max)).set("served", quote(v.Unserved()))
		}
		t.add(context)
	}
	return t
}

// spellDefault writes a context's default as its preference takes it.
func spellDefault(v *model.ContextVar) string {
	if t, isInt := v.Type.(*model.Int); isInt && (t.Enum == nil || t.Enum.ByValue(v.Default) == nil) {
		return v.Default.String()
	}
	return v.Spell(v.Default)
}

func (d *dissector) sets(sets []model.Assignment) *luaTable {
	d.parts["states"] = true
	t := table("")
	for _, set := range sets {
		one := withRange(table("").set("context", number(set.Var.Index+1)), set.Var.Range())
		if constant, ok := set.To.(*model.Literal); ok {
			one.set("constant", quote(set.Var.Spell(constant.Value)))
		}
		t.add(one.set("to", d.formula(set.To)))
	}
	return t
}
