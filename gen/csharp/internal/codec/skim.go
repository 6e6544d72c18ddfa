package codec

import "github.com/pktgen/pktgen/internal/model"

// A packet with no length is skimmed to find its end. The skim runs again from the packet's start whenever more
// bytes have come, but `marks` remembers how far each list and each search for a terminator got, and keeps the
// records whose members a condition may read. So a run costs its new bytes, and the fields on the way to them.

// once reads a block whose bytes are all there. A skim decodes it, since it may set a member that a later
// condition reads, but does so only in the first run that gets here.
func (m *readMethod) once(read func()) {
	if !m.skims {
		read()
		return
	}
	mark := m.locals.Add("", "Mark")
	m.Linef("int %s = marks.Resume(ref at);", mark)
	m.Open("if (marks.Progress(%s) == 0)", mark)
	m.Line("marks.InBlock = true;")
	m.skims = false
	read()
	m.skims = true
	m.Line("marks.InBlock = false;")
	m.do("marks.Advance", mark, "at")
	m.Close()
	m.Gap()
}

// skimItems passes over the items of a counted list, for whose least size there are bytes.
func (m *readMethod) skimItems(t *model.List, count string, itemSize model.Size) {
	if itemSize.Fixed() {
		m.Linef("at += %d * %s;", itemSize.Min, count)
		return
	}
	m.skimLoop(t, func(index string) string { return index + " < " + count }, func() {})
}

func (m *readMethod) skimOpenItems(t *model.List, start string) {
	m.skimLoop(t, func(string) string { return m.hasMore(t.Extent) }, func() { m.stopAtTerminator(t.Extent, start) })
}

func (m *readMethod) skimLoop(t *model.List, condition func(index string) string, beforeItem func()) {
	mark, index := m.locals.Add(m.field, "Mark"), m.nextIndex()
	m.Linef("int %s = marks.Resume(ref at);", mark)
	m.Open("for (int %[1]s = marks.Progress(%[2]s); %[3]s; %[1]s++)", index, mark, condition(index))
	beforeItem()
	m.atIndex(index, func() {
		if model.ExtentOf(t.Item) == nil {
			m.looseItem(t.Item)
		} else {
			m.value("", t.Item) // a skim stores no text, bytes or list
		}
	})
	m.do("marks.Advance", mark, "at")
	m.Close()
}
