package codec

import "github.com/pktgen/pktgen/internal/model"

func (m *readMethod) tail(t *model.Tail) {
	m.flush()
	for _, field := range t.Fields {
		m.Gap()
		m.Open("if (at < r.End)")
		m.Linef("value.%s = true;", m.Has(field.Member))
		m.item(field)
		m.flush()
		m.Close()
		m.Gap()
	}
}

func (m *readMethod) sized(block *model.Sized) {
	m.about(block.Name)
	count, start := m.count(block.Count)
	size := m.locals.Add(block.Name, "Bytes")
	m.Gap()
	m.Linef("int %s = r.Fit(at, %s, 1);", size, count)
	m.refuseIf(size+" < 0", "r.Fault", start)
	m.once(func() {
		outerEnd := m.locals.Add("", "OuterEnd")
		m.Linef("int %s = r.End;", outerEnd)
		m.Linef("r.End = at + %s;", size)
		m.block(block.Name, block.Items)
		m.Linef("r.End = %s;", outerEnd)
	})
	m.Gap()
}

// block reads items that must use all the bytes that are left.
func (m *readMethod) block(name string, items []model.Item) {
	m.items(items)
	m.flush()
	m.about(name)
	m.refuseIf("at != r.End", "r.Trailing(at)", "at")
}

func (m *readMethod) zlib(block *model.Zlib) {
	m.flush()
	m.about(block.Name)
	start, contents, outer := m.locals.Add(block.Name, "Start"), m.locals.Add("", "Inflated"), m.locals.Add("", "Outer")
	inflate := func(declaration string) {
		lenient := m.lenient
		m.lenient = false
		length, _ := m.count(block.Count)
		m.lenient = lenient
		m.Linef("%s%s = r.Inflate(at, %s, %d);", declaration, contents, length, block.Max)
		m.refuseIf(contents+" == null", "r.Fault", start)
	}
	m.Gap()
	m.Linef("int %s = at;", start)
	if block.OmitEmpty {
		present := "at < r.End"
		if block.Count.Apart {
			present += " || " + m.counts[block.Count] + " != 0"
		}
		m.Linef("byte[] %s = Empty<byte>.List;", contents)
		m.Open("if (%s)", present)
		inflate("")
		m.Close()
		m.Gap()
	} else {
		inflate("byte[] ")
	}
	m.Linef("%s %s = r.Divert(%s, %s);", m.ReaderType(), outer, contents, start)
	m.Line("at = 0;")
	m.block(block.Name, block.Items)
	m.Linef("at = r.Rejoin(%s);", outer)
	m.Gap()
}
