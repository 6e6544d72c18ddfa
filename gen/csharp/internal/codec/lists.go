package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// isGrowable reports whether a type is a List<T>, whose items cannot be changed in place.
func isGrowable(t model.Type) bool {
	list, ok := t.(*model.List)
	return ok && !list.Array
}

func (g *Output) hasGrowableLists() (has bool) {
	for _, r := range g.Records() {
		for _, m := range r.Members {
			model.WalkType(m.Type, func(t model.Type) { has = has || isGrowable(t) })
		}
	}
	return has
}

// lengthProperty is for text, bytes or a list.
func lengthProperty(t model.Type) string {
	if isGrowable(t) {
		return "Count"
	}
	return "Length"
}

// emptyList returns a list or bytes with no items. It is shared, so a List<T> is only for reading.
func (g *Output) emptyList(t model.Type) string {
	list, isList := t.(*model.List)
	switch {
	case !isList:
		return "Empty<byte>.List"
	case list.Array:
		return "Empty<" + g.TypeName(list.Item) + ">.List"
	}
	return "EmptyGrowable<" + g.TypeName(list.Item) + ">.List"
}

// listToFill returns a list with room for count items. In a refill it has what old had, as far as that is of use.
func (m *method) listToFill(t *model.List, old, count string) string {
	switch {
	case m.refills:
		return cs.Call("reuse.Fit", old, count, m.isOrHoldsReference(t.Item))
	case t.Array:
		return cs.NewArray(m.TypeName(t.Item), count)
	}
	return cs.Call("new "+m.TypeName(t), count)
}

func (m *method) clear(op *lower.Clear) {
	target, t := m.place(op.Target), op.Target.Type()
	switch {
	case op.Target == (lower.Self{Record: m.Record}) && !m.Target.IsStruct(m.Record):
		for _, member := range m.Record.Members {
			m.clear(&lower.Clear{Target: lower.Member{Of: op.Target, Member: member}})
		}
	case !op.NotNull:
		m.Linef("%s = default(%s);", target, m.typeName(t))
	case isGrowable(t.Model):
		m.Linef("%s = %s;", target, m.listToFill(t.Model.(*model.List), target, "0"))
	default:
		m.Linef("%s = %s;", target, m.emptyList(t.Model))
	}
}

func (m *method) spendOnGrowable(t *model.List, site lower.Site) {
	if !t.Array {
		m.failIf("!"+cs.Call("r.Spend", listObjectBytes), "r.Fault", site)
	}
}

func (m *method) makeList(op *lower.MakeList) {
	t, target, count := op.List.Of.Model.(*model.List), m.place(op.Target), m.as(op.Count, lower.Length)
	if m.Budgeted {
		m.spendOnGrowable(t, op.Site)
		m.failIf("!"+cs.Call("r.SpendOnList", count, m.slotBytes(t.Item)+m.itemObjectBytes(t.Item)), "r.Fault", op.Site)
	}
	m.made[op.List] = true
	m.Linef("var %s = %s = %s;", m.nameList(op.List, 0), target, m.listToFill(t, target, count))
}

// fillItem prints how one item of a list is decoded. That of a List<T> is put together in a local.
func (m *method) fillItem(t *model.List, list string, target lower.Item, position, path string, ops []lower.Op) {
	if t.Array {
		m.items[target] = list + "[" + position + "]"
		m.inLoop(path, target.Index, position, ops)
		return
	}
	item := m.locals.Add(path, "Item")
	start, store := "default("+m.TypeName(t.Item)+")", cs.Call(list+".Add", item)
	if m.refills && m.isOrHoldsReference(t.Item) {
		start, store = fmt.Sprintf("%[1]s < %[2]s.Count ? %[2]s[%[1]s] : %[3]s", position, list, start), cs.Call("PutItem", list, position, item)
	}
	m.Linef("var %s = %s;", item, start)
	m.items[target] = item
	m.inLoop(path, target.Index, position, ops)
	m.Line(store + ";")
}

// gather reads a list whose length is not known before its end.
func (m *method) gather(op *lower.Gather) {
	if m.skims {
		m.resumed(&lower.Each{Path: op.Path, Index: op.Index, Body: op.Body}, func(string) string { return m.expr(op.More) })
		return
	}
	t, target := op.Of, m.expr(op.List)
	list, count := m.locals.Add(op.Path, "List"), m.locals.Add(op.Path, "Count")
	start := m.emptyList(t)
	switch {
	case m.refills && t.Array:
		start = fmt.Sprintf("reuse.ClaimArray(%[1]s) ? %[1]s : %[2]s", target, start)
	case m.refills:
		start = cs.Call("reuse.Take", target, m.isOrHoldsReference(t.Item))
	case !t.Array:
		start = cs.Initializer(m.TypeName(t), nil)
	}
	m.spendOnGrowable(t, op.Site)
	m.Linef("var %s = %s;", list, start)
	m.Linef("int %s = 0;", count)
	m.Open("for (; %s; %s++)", m.expr(op.More), count)
	m.failIf("!"+cs.Call("r.SpendOnItem", count, m.slotBytes(t.Item), m.itemObjectBytes(t.Item)), "r.Fault", op.Site)
	if t.Array {
		m.Linef("if (%[1]s == %[2]s.Length) GrowItems(ref %[2]s);", count, list)
	}
	m.fillItem(t, list, lower.Item{List: op.List, Index: op.Index}, count, op.Path, op.Body)
	m.Close()
	m.Gap()
	if t.Array {
		m.failIf("!"+cs.Call("r.SpendOnList", count, m.slotBytes(t.Item)), "r.Fault", op.Site)
	}
	m.Linef("%s = FirstItems(%s, %s);", target, list, count)
}

// nextIndex names the index of a loop that starts here.
func (m *method) nextIndex() string {
	if usual := []string{"i", "j", "k"}; len(m.loops) < len(usual) {
		return usual[len(m.loops)]
	}
	return m.locals.Add("", "Index")
}

// inLoop prints what concerns one item of a list.
func (m *method) inLoop(path string, index *lower.Var, text string, ops []lower.Op) {
	m.vars[index], m.loops = text, append(m.loops, loop{path, text})
	m.block(ops)
	m.loops = m.loops[:len(m.loops)-1]
}

func (m *method) each(op *lower.Each) {
	switch {
	case m.skims:
		m.resumed(op, func(index string) string { return index + " < " + m.as(op.Count, lower.Length) })
	case m.Mode == lower.Encode && isQuickInBits(op):
		m.writeBitsQuickly(op, func() { m.readEach(op) })
	case m.Mode == lower.Encode && !op.InBits:
		m.quickly(op, func() { m.readEach(op) })
	case !m.made[op.List]:
		m.readEach(op)
	case isQuickInBits(op):
		m.readBitsQuickly(op, func() { m.fillEach(op) })
	default:
		m.fillEach(op)
	}
	m.Gap()
}

func (m *method) fillEach(op *lower.Each) {
	list, count := m.expr(op.List), m.as(op.Count, lower.Length)
	if op.Of.Array { // which spares the checks of the index
		count = list + ".Length"
	}
	m.forEach(op, count, func(index string) {
		m.fillItem(op.Of, list, lower.Item{List: op.List, Index: op.Index}, index, op.Path, op.Body)
	})
}

// readEach prints a loop over a list that is there. A struct that every look at it would copy is copied once.
func (m *method) readEach(op *lower.Each) {
	m.forEach(op, m.expr(op.Count), func(index string) {
		item, r := lower.Item{List: op.List, Index: op.Index}, model.RecordOf(op.Of.Item)
		if r != nil && m.Target.IsStruct(r) && (!op.Of.Array || m.zerosFor(op.List) > 0) {
			m.vars[op.Index] = index
			local := m.locals.Add(op.Path, "Item")
			m.Linef("var %s = %s;", local, m.expr(item))
			m.items[item] = local
		}
		m.inLoop(op.Path, op.Index, index, op.Body)
	})
}

func (m *method) forEach(op *lower.Each, count string, body func(index string)) {
	index := m.nextIndex()
	m.Open("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++)", index, count)
	if op.Start != nil {
		m.Linef("int %s = at;", m.name(op.Start))
	}
	body(index)
	m.Close()
}
