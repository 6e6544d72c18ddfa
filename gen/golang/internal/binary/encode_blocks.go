package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (w *writer) choice(c *model.Choice, path string) {
	var afterwards []absence
	writeArm := func(arm *model.Arm) {
		if afterwards == nil && !c.ByContext {
			w.refuseSet(arm.Absent, path, c.Name)
		}
		w.items(arm.Items, path)
	}
	if arm := w.decided[c]; arm != nil {
		writeArm(arm)
		return
	}
	if len(c.Arms) == 1 && c.Refuses {
		w.failIf(w.condition(model.Negate(c.Arms[0].When)), refusal(below(path, c.Name), w.noArm(c)...))
		writeArm(c.Arms[0])
		return
	}
	w.flush()
	if !c.ByContext {
		afterwards = absences(c)
	}
	w.branch(c, func(arm *model.Arm) {
		writeArm(arm)
		w.flush()
	}, func() { w.emit(w.fail(refusal(below(path, c.Name), w.noArm(c)...))) })
	for _, absent := range afterwards {
		w.emitIf(w.condition(absent.when), w.block(func() { w.refuseSet(absent.members, path, c.Name) })...)
	}
}

// refuseSet refuses a value in members that, because of cause, are not sent.
func (w *writer) refuseSet(members []*model.Member, path, cause string) {
	notSent := func(m *model.Member) *jen.Statement {
		return spell.Apply("notSent", jen.Lit(below(path, m.Name)), jen.Lit(cause))
	}
	if len(members) == 1 {
		w.failIf(w.isSet(members[0]), notSent(members[0]))
	} else if len(members) > 1 {
		var cases []jen.Code
		for _, m := range members {
			cases = append(cases, jen.Case(w.isSet(m)).Block(w.fail(notSent(m))))
		}
		w.emit(jen.Switch().Block(cases...))
	}
}

func (w *writer) tail(t *model.Tail, path string) {
	w.flush()
	for i, field := range t.Fields {
		name := below(path, field.Name)
		present := w.block(func() {
			if i > 0 {
				before := t.Fields[i-1]
				w.failIf(jen.Op("!").Add(w.has(before.Member)()), refusal(name, jen.Lit("it cannot be sent without "+before.Name+", which comes before it")))
			}
			w.items([]model.Item{field}, path)
			w.flush()
		})
		var set []jen.Code
		for _, m := range model.Carried([]model.Item{field}) {
			set = append(set, w.isNonZero(m))
		}
		w.emit(jen.If(w.has(field.Member)()).Block(present...).Else().If(spell.Joined("||", set)).Block(
			w.fail(refusal(name, jen.Lit("it has a value, but "+names.GoHas(field.Member)+" is not set"))),
		))
	}
}

func (w *writer) zlib(block *model.Zlib, path string) {
	name := below(path, block.Name)
	size := w.measured(block.Count, block.Name+"_plain", func() { w.items(block.Items, path) })
	w.fill(block.Count, w.checkedCount(plan.InflatedCount(block), size, name))
	deflate := spell.Buffer().Op("=").Add(spell.Apply("deflate", spell.Buffer(), jen.Len(spell.Buffer()).Op("-").Add(size.code())))
	switch {
	case !block.OmitEmpty:
		w.emit(deflate)
	case block.Count.Apart:
		w.emit(jen.If(size.code().Op(">").Lit(0)).Block(deflate))
	default:
		omit := spell.Buffer().Op("=").Add(spell.Buffer()).Index(jen.Empty(), w.slots[block.Count].position())
		w.emit(jen.If(size.code().Op(">").Lit(0)).Block(deflate).Else().Block(omit))
	}
}
