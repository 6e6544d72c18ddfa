package codec

import (
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

func (f *function) loop(index *lower.Var, more func(index string) string, body func()) {
	var name string
	if usual := []string{"i", "j", "k"}; f.loops < len(usual) {
		name = usual[f.loops]
	} else {
		name = f.name("", "index")
	}
	f.vars[index] = plain(name).within(lengths, false)
	f.line("for (let %[1]s = 0; %[2]s; %[1]s++) {", name, more(name))
	f.loops++
	f.inBlock(body)
	f.loops--
	f.line("}")
}

// inItem prints what concerns one item of a list. Its errors learn the path and the index.
func (f *function) inItem(list lower.Expr, index *lower.Var, path string, ops []lower.Op) {
	item := lower.Item{List: list, Index: index}
	switch {
	case f.changesValues():
		f.ops(ops)
	case f.decodes() && list != nil:
		f.catching(call("inField", "error", shape.Template(path+"[", f.read(index).text, "]")), func() {
			value := f.filled(item, f.name("", "item"), ops)
			f.line("%s[%s] = %s;", f.read(list), f.read(index), value)
		})
	default:
		f.catching(call("inField", "error", shape.Template(path+"[", f.read(index).text, "]")), func() { f.ops(ops) })
	}
}

func (f *function) each(op *lower.Each) {
	if op.Once { // a generator needs no mark to go on where it stopped
		f.ops(op.Body)
		return
	}
	if f.Mode == lower.Encode {
		f.checkCaptures(op)
	}
	count := f.number(op.Count)
	var first, view term
	if op.Stride > 0 { // in an encoder, which makes room for all the items at once
		first = f.constant(f.name(op.Path, "at"), called("reserve", f.cursor, arithmetic(small(op.Stride), "*", count)).within(positions, false))
		f.lines[len(f.lines)-1].matters = true
		view = f.constant(f.name("", "view"), plain(f.view()))
		defer func() { f.cell = nil }()
	}
	f.loop(op.Index, func(index string) string { return join(plain(index), "<", count).text }, func() {
		if op.Stride > 0 {
			start := f.constant(f.name("item", "at"), join(first, "+", join(small(op.Stride), "*", f.read(op.Index))))
			f.cell = &cell{start: start.text, view: view.text}
		}
		if op.Start != nil {
			f.vars[op.Start] = f.constant(f.name(op.Start.Field, op.Start.Role), f.here(nil))
		}
		f.inItem(op.List, op.Index, op.Path, op.Body)
	})
}

func (f *function) newList(t *model.List, target lower.Expr, count any) term {
	return plain(call("new Array<"+shape.Type(t.Item, f.isBig(target))+">", count))
}

func (f *function) makeList(op *lower.MakeList) {
	t, count := op.List.Of.Model.(*model.List), f.number(op.Count)
	f.origins[op.List] = op.Target
	f.spend(count, f.costs.item(t.Item), op.Site)
	list := f.newList(t, op.Target, count)
	if f.decodes() {
		f.assign(op.Target, list)
		f.vars[op.List] = f.read(op.Target)
		return
	}
	f.vars[op.List] = f.constant(f.name(op.List.Field, op.List.Role), list)
	f.assign(op.Target, f.vars[op.List])
}

// gatherItems reads a list whose length is not known before its end.
func (f *function) gatherItems(op *lower.Gather) {
	cost, site := f.costs.item(op.Of.Item), op.Site
	site.At = lower.Here{}
	switch {
	case op.Expected != nil:
		f.spend(f.number(op.Expected), cost, site)
		f.assign(op.List, f.newList(op.Of, op.List, f.number(op.Expected)))
	case op.List != nil:
		f.assign(op.List, f.newList(op.Of, op.List, ""))
	}
	f.loop(op.Index, func(string) string { return f.term(op.More).text }, func() {
		if op.Expected == nil && op.List != nil {
			f.spend(small(1), cost+growthBytes, site)
		}
		f.inItem(op.List, op.Index, op.Path, op.Body)
	})
}
