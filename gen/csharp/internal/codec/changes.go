package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// Diff and Apply are extension methods of the codec, so that the compiler refuses a Diff of a struct that is only a copy, such as
// the item of a List<T>. C# 5 has no extension that takes a ref, so there changes are classes.

const (
	diffDoc = "Becomes the changes that turn from into to. It compares them as the wire would carry them, " +
		"and takes the near form where that fits. A value outside its limits is left for the encoder to refuse."
	applyDoc = "Turns the value from which the changes were made into the new one. The lists and objects " +
		"that the target holds are replaced, and never written to. After an exception the target is as it was."
)

func (g *Output) changesMethods(p *cs.Printer) {
	const this = "this "
	for _, r := range g.Structs {
		if r.Changes != nil {
			diff, apply := g.changesParameters(r.Changes.Of)
			g.changesMethod(p, lower.Diff, r, diffDoc, cs.Call("Diff", this+g.ByReference(r, g.Type(r.Name))+" changes", diff))
			g.changesMethod(p, lower.Patch, r, applyDoc, cs.Call("Apply", this+g.ValueParameter(r, "changes"), apply))
		}
	}
}

func (g *Output) changesParameters(of *model.Record) (diff, apply string) {
	return g.ValueParameter(of, "from") + ", " + g.ValueParameter(of, "to"), g.ByReference(of, g.Type(of.Name)) + " target"
}

func (g *Output) changesMethod(p *cs.Printer, mode lower.Mode, r *model.Record, doc, signature string) {
	m := g.newMethod(g.lowering.Func(lower.Key{Mode: mode, Record: r}))
	m.Printer, m.self = p, m.locals.Add("changes", "")
	p.Gap()
	p.Doc(doc)
	p.Open("public static void %s", signature)
	if !g.Target.IsStruct(r) {
		refuseNullArgument(p, m.self)
	}
	for _, value := range m.Values {
		switch {
		case g.Target.IsStruct(r.Changes.Of):
		case mode == lower.Patch:
			refuseNullArgument(p, m.vars[value])
		default:
			p.Linef("%[1]s = %[1]s ?? new %[2]s();", m.vars[value], m.typeName(value.Of))
		}
	}
	p.Unchecked(func() { m.ops(m.Body) })
	p.Close()
}

func refuseNullArgument(p *cs.Printer, name string) {
	p.Linef("if (%s == null) throw new global::System.ArgumentNullException(%s);", name, cs.String(name))
}

// shallowCopy is a method of the classes that Apply copies. No member has an underscore in its name.
const shallowCopy = "Shallow_Copy"

// isCopiedByApply reports whether a record is a class that has changes, and is a member of another record that has.
func (g *Output) isCopiedByApply(r *model.Record) bool {
	return !g.Target.IsStruct(r) && slices.ContainsFunc(g.Structs, func(outer *model.Record) bool {
		return outer.Changes != nil && slices.ContainsFunc(outer.Changes.Members, func(c *model.Change) bool {
			return c.Inner() != nil && c.Inner().Of == r
		})
	})
}

// ensure gives a class an object to write to. Apply copies one that is there, since the baseline may hold it too.
func (m *method) ensure(x lower.Expr) {
	r, target := model.RecordOf(x.Type().Model), m.place(x)
	switch {
	case m.Target.IsStruct(r):
	case m.Mode == lower.Patch && m.isCopiedByApply(r):
		m.Linef("%[1]s = %[1]s == null ? new %[2]s() : %[1]s.%[3]s();", target, m.Type(r.Name), shallowCopy)
	default:
		m.Linef("%[1]s = %[1]s ?? new %[2]s();", target, m.Type(r.Name))
	}
}

// changesMembers prints the method that Apply needs in a record's own type.
func (g *Output) changesMembers(p *cs.Printer, r *model.Record) {
	if g.isCopiedByApply(r) {
		p.Gap()
		p.Linef("internal %[1]s %[2]s() { return (%[1]s)base.MemberwiseClone(); }", g.Type(r.Name), shallowCopy)
	}
}
