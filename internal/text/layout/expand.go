package layout

import "github.com/pktgen/pktgen/internal/model"

// expand adds the rows of what a field holds.
func (t *table) expand(name string, typ model.Type, p place) {
	if !t.Expand {
		return
	}
	switch typ := typ.(type) {
	case *model.List:
		if count := typ.Extent.Count; count != nil && !count.Apart {
			p = t.past(p, count)
		}
		t.expand(name+"[]", typ.Item, p)
	case *model.Struct:
		if typ.Record.Cycle == nil || p.firstMeets(*typ) {
			t.items(typ.Items(), p.inside(name))
		}
	case *model.Nested:
		t.packet(typ.Packet.Headers[0], p.inside(name))
	case *model.Nullable:
		t.expand(name, typ.Elem, t.past(p, &model.Field{Type: typ.Flag}).under(name+" is not null"))
	case *model.Union:
		if p.firstMeets(typ.UnionDecl) {
			t.cases(name, typ, p)
		}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Map, *model.Timestamp, *model.GUID, *model.Any:
	}
}

func (t *table) cases(name string, union *model.Union, p place) {
	if union.From == nil {
		p = t.past(p, &model.Field{Type: union.Tag})
	}
	for _, c := range union.Cases {
		held := c.Struct.Record.Name
		t.expand(name+"."+held, union.StructOf(c), p.under(name+" is "+held))
	}
}

// firstMeets reports whether a struct or a union has not been shown yet, and notes that it now is.
func (p *place) firstMeets(what any) bool {
	if p.expanded[what] {
		return false
	}
	if p.expanded == nil {
		p.expanded = map[any]bool{}
	}
	p.expanded[what] = true
	return true
}
