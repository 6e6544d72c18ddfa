package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

func (m *writeMethod) list(source string, t *model.List) {
	index, e := m.nextIndex(), t.Extent
	items, length, item := source, fmt.Sprint(e.N), cs.Call("ItemAt", source, index)
	if e.Kind == model.Fixed {
		m.checkLength(source, e.N)
	} else {
		items = m.array(source, m.TypeName(t.Item))
		length, item = items+".Length", items+"["+index+"]"
	}
	if t.Packed {
		m.packedList(t, index, length, item)
		return
	}
	if e.Kind == model.Counted {
		m.putCount(e.Count, m.extentCount(e, length))
	}
	m.flush()
	loop := func() {
		m.Open("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++)", index, length)
		m.atIndex(index, func() { m.scope(func() { m.listItem(item, t) }) })
		m.Close()
	}
	if e.Terminator == nil && isQuickItem(t.Item) {
		m.quickList(items, length, t.Item, loop)
	} else {
		loop()
	}
	m.Gap()
	if e.Terminator != nil {
		m.run.addConstant(e.Terminator)
	}
}

func (m *writeMethod) listItem(item string, t *model.List) {
	if t.Extent.Kind == model.Fixed && model.ExtentOf(t.Item) != nil {
		local := m.locals.Add(m.field, "Item")
		m.Linef("var %s = %s;", local, item)
		item = local
	}
	end := t.Extent.Terminator
	if end == nil {
		m.value(item, t.Item)
		return
	}
	start := m.position("", "ItemStart")
	m.value(item, t.Item)
	m.flush()
	first, _ := getWord(wordOf(end), "w.Buffer", start)
	m.require(first+" == "+wordLiteral(end), "the item begins with its list's terminator")
}

func (m *writeMethod) packedList(t *model.List, index, length, item string) {
	prefix, width := plan.PrefixBits(t), plan.ItemBits(t)
	bitOf := func(index string) string { return cs.Plus(fmt.Sprintf("%dL * %s", width, index), int64(prefix)) }
	var count number
	if t.Extent.Kind == model.Counted {
		count = m.extentCount(t.Extent, length)
		if prefix == 0 {
			m.fill(t.Extent.Count, count)
		}
	}
	m.flush()
	start := m.position(m.field, "Start")
	m.Linef("at = w.Zeros(at, BytesOfBits(%s));", bitOf(length))
	if prefix > 0 {
		m.do(bitsMethod("PutBits", t), "w.Buffer", start, 0, prefix, count.as("ulong"))
	}
	m.Open("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++)", index, length)
	m.atIndex(index, func() {
		m.do(bitsMethod("PutBits", t), "w.Buffer", start, bitOf(index), width, m.checkedInt(item, t.Item.(*model.Int)).as("ulong"))
	})
	m.Close()
	m.Gap()
}
