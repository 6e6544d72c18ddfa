package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

func (m *readMethod) list(target string, t *model.List) {
	switch {
	case t.Packed:
		m.packedList(target, t)
	case t.Extent.Kind == model.Fixed || t.Extent.Kind == model.Counted:
		m.countedList(target, t)
	default:
		m.openList(target, t)
	}
	m.Gap()
}

// newList makes the array for a count that fit has checked, and returns its local.
func (m *readMethod) newList(target, count, start string, item model.Type) string {
	items := m.locals.Add(m.field, "List")
	m.refuseIf(count+" < 0 || !"+cs.Call("r.SpendOnList", count, m.slotBytes(item)+m.itemObjectBytes(item)), "r.Fault", start)
	m.Linef("var %s = %s = %s;", items, target, cs.NewArray(m.TypeName(item), count))
	return items
}

func (m *readMethod) countedList(target string, t *model.List) {
	stated, start := m.length(t.Extent)
	fit, count, itemSize := "r.Fit", m.locals.Add(m.field, "Length"), model.Sizer{}.Type(t.Item)
	lastMayBeShort := !m.skims && (bool(m.lenient) || model.Forgives(t.Item))
	if lastMayBeShort {
		fit = "r.FitLeniently"
	}
	m.Linef("int %s = %s(at, %s, %d);", count, fit, stated, itemSize.Min)
	if m.skims {
		m.refuseIf(count+" < 0", "r.Fault", start)
		m.skimItems(t, count, itemSize)
		return
	}
	items, index := m.newList(target, count, start, t.Item), m.nextIndex()
	m.Open("for (int %[1]s = 0; %[1]s < %[2]s.Length; %[1]s++)", index, items)
	m.atIndex(index, func() {
		if lastMayBeShort {
			m.refuseIf("at == r.End", "r.Cut(at, 1)", "at")
		}
		m.value(items+"["+index+"]", t.Item)
		m.flush()
	})
	m.Close()
}

// openList reads up to a terminator or the end.
func (m *readMethod) openList(target string, t *model.List) {
	m.flush()
	m.Gap()
	start := m.locals.Add(m.field, "Start")
	m.Linef("int %s = at;", start)
	if m.skims {
		m.skimOpenItems(t, start)
		return
	}
	items := m.locals.Add(m.field, "List")
	m.Linef("var %s = new List<%s>();", items, m.TypeName(t.Item))
	m.Open("while (%s)", m.hasMore(t.Extent))
	m.stopAtTerminator(t.Extent, start)
	m.refuseIf("!"+cs.Call("r.SpendOnItem", items+".Count", m.slotBytes(t.Item), m.itemObjectBytes(t.Item)), "r.Fault", start)
	m.atIndex(items+".Count", func() { m.do(items+".Add", m.looseItem(t.Item)) })
	m.Close()
	m.Gap()
	m.refuseIf("!"+cs.Call("r.SpendOnList", items+".Count", m.slotBytes(t.Item)), "r.Fault", start)
	m.Linef("%s = %s.ToArray();", target, items)
}

// looseItem reads a list's item into a new local, which it returns.
func (m *readMethod) looseItem(t model.Type) string {
	item := m.locals.Add(m.field, "Item")
	m.Linef("var %s = default(%s);", item, m.TypeName(t))
	m.value(item, t)
	m.flush()
	return item
}

// hasMore returns the condition of an open list's loop.
func (m *readMethod) hasMore(e model.Extent) string {
	if e.Terminator != nil && !m.forgives() {
		return "true"
	}
	return "at < r.End"
}

func (m *readMethod) stopAtTerminator(e model.Extent, start string) {
	end := e.Terminator
	if end == nil {
		return
	}
	found, _ := getWord(wordOf(end), "r.Data", "at")
	m.refuseIf(fmt.Sprint("r.End - at < ", len(end)), "r.Unterminated()", start)
	m.Open("if (%s == %s)", found, wordLiteral(end))
	m.Linef("at += %d;", len(end))
	m.Line("break;")
	m.Close()
	m.Gap()
}

func (m *readMethod) packedList(target string, t *model.List) {
	if plan.PrefixBits(t) == 0 || !m.forgives() {
		m.packedItems(target, t)
		return
	}
	m.flush()
	m.Linef("%s = Empty<%s>.List;", target, m.TypeName(t.Item))
	m.unlessAtEnd(func() { m.packedItems(target, t) })
}

func (m *readMethod) packedItems(target string, t *model.List) {
	m.flush()
	prefix, width, getBits := plan.PrefixBits(t), plan.ItemBits(t), bitsMethod("GetBits", t)
	var stated string
	if prefix == 0 {
		stated, _ = m.length(t.Extent)
	} else {
		c, size := t.Extent.Count, (prefix+7)/8
		m.counts[c] = m.locals.Add(m.field, "Count")
		m.refuseIf(fmt.Sprint("r.End - at < ", size), cs.Call("r.Cut", "at", size), "at")
		m.assignCount(m.countType(c)+" "+m.counts[c], c, bits{cs.Call(getBits, "r.Data", "at", 0, prefix), "uint", "at"})
		stated = m.checkCount(c, "at")
	}
	count := m.locals.Add(m.field, "Length")
	bitOf := func(index string) string { return cs.Plus(fmt.Sprintf("%dL * %s", width, index), int64(prefix)) }
	m.Linef("int %s = r.FitBits(at, %d, %s, %d);", count, prefix, stated, width)
	if m.skims {
		m.refuseIf(count+" < 0", "r.Fault", "at")
	} else {
		items, index := m.newList(target, count, "at", t.Item), m.nextIndex()
		m.Open("for (int %[1]s = 0; %[1]s < %[2]s.Length; %[1]s++)", index, items)
		found := bits{cs.Call(getBits, "r.Data", "at", bitOf(index), width), "uint", fmt.Sprintf("at + (int)((%s) / 8)", bitOf(index))}
		m.atIndex(index, func() { m.assignInt(items+"["+index+"]", t.Item.(*model.Int), found) })
		m.Close()
		m.Gap()
	}
	m.Linef("at += BytesOfBits(%s);", bitOf(count))
}
