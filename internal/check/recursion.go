package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// recursion finds the structs that hold each other, by Tarjan's algorithm. A record is unsettled from when
// its building starts until all of its cycle is built. Only then are its size and its weight known.
type recursion struct {
	building  []*definition // outermost first
	unsettled []*definition // in the order in which they were started
}

// build runs a function that makes def's record, and settles that unless it holds one that is still being built.
func (c *checker) build(def *definition, run func()) {
	place := len(c.unsettled)
	def.started, def.reaches = true, place
	c.building, c.unsettled = append(c.building, def), append(c.unsettled, def)
	run()
	c.building = c.building[:len(c.building)-1]
	if def.reaches == place {
		group := slices.Clone(c.unsettled[place:])
		c.unsettled = c.unsettled[:place]
		c.settle(group)
	}
}

// hold passes on to this record what is true of one that it holds.
func (b *block) hold(def *definition) {
	inner := def.record
	if !b.facts[inner].settled {
		holder := b.building[len(b.building)-1]
		holder.reaches, holder.inCycle = min(holder.reaches, def.reaches), true
	}
	b.record.Breaks.Merge(inner.Breaks)
	b.compressed = b.compressed || inner.Compressed
	b.broken = b.broken || b.facts[inner].broken
}

// onceSettled runs a check that needs the sizes of the records in t. It reports false if the check has failed already.
func (b *block) onceSettled(t model.Type, check func() bool) bool {
	settled := true
	model.Held(t, func(r *model.Record) { settled = settled && b.facts[r].settled })
	if settled {
		return check()
	}
	facts := b.facts[b.record]
	facts.checks = append(facts.checks, check)
	return true
}

// settle completes one record, or all those of a cycle. A record that cannot be used is taken from its definition.
func (c *checker) settle(group []*definition) {
	errorsBefore := c.diags.Errors()
	records := []*model.Record{group[0].record}
	if group[0].inCycle {
		records = c.cycle(group)
	}
	usable := records != nil
	if usable && c.binary() {
		c.settleBits(records, group[0].kind == packetKind)
	}
	for _, r := range records {
		usable = usable && c.measure(r)
	}
	broken := !usable
	levels := int64(0)
	for _, def := range group {
		facts := c.facts[def.record]
		facts.settled, broken, levels = true, broken || facts.broken, max(levels, facts.weight.levels)
	}
	for _, def := range group {
		facts := c.facts[def.record]
		facts.broken, facts.weight.levels = broken, levels
	}
	for _, def := range group {
		for _, check := range c.facts[def.record].checks {
			broken = broken || !check()
		}
	}
	for _, def := range group {
		c.facts[def.record].broken = broken || c.diags.Errors() > errorsBefore
		if !usable {
			def.record, def.packet = nil, nil
		}
	}
	for _, r := range records {
		if usable && group[0].kind == structKind {
			c.schema.Structs = append(c.schema.Structs, r)
		}
	}
}

// cycle ties records together, and returns them so that each follows those that it holds by value. It returns nil if it cannot.
func (c *checker) cycle(group []*definition) []*model.Record {
	cycle, breaks := &model.Cycle{}, model.Breaks{}
	for _, def := range group {
		def.record.Cycle = cycle
		breaks.Merge(def.record.Breaks)
		if def.maxDepth > 0 && (cycle.MaxDepth == 0 || def.maxDepth < cycle.MaxDepth) {
			cycle.MaxDepth = def.maxDepth
		}
	}
	if cycle.MaxDepth == 0 {
		cycle.MaxDepth = c.maxDepth
	}
	order := valueOrder{checker: c, placed: map[*model.Record]bool{}}
	for _, def := range group {
		if def.kind == packetKind {
			c.errorf(def.Pos, "%s holds itself; a struct can, but not a packet", def.Name)
			return nil
		}
		def.record.Breaks.Merge(breaks)
		if !order.place(def.record, def.Pos) {
			return nil
		}
	}
	for _, r := range order.records {
		if end := c.facts[r].ending; r.Compressed {
			c.errorf(r.Pos, "%s holds itself, so it cannot have a zlib block", r.Name)
			return nil
		} else if end != nil {
			c.errorf(end.pos, "%s reads up to the end, but %s holds itself; put it in a `size` block", end.what, r.Name)
			return nil
		}
	}
	if r := endless(order.records); r != nil && c.binary() {
		c.errorf(r.Pos, "%s holds itself whichever cases its unions have, so it would never end; give one a case that does not, or make it nullable", r.Name)
		return nil
	}
	cycle.Records = order.records
	return order.records
}

// valueOrder sorts the records of a cycle by which holds which by value.
type valueOrder struct {
	*checker
	path    []*model.Record
	placed  map[*model.Record]bool
	records []*model.Record
}

func (o *valueOrder) place(r *model.Record, usedAt diag.Pos) bool {
	if o.placed[r] {
		return true
	}
	if i := slices.Index(o.path, r); i >= 0 {
		remedy := "a list whose length varies or a union, or say `nullable: true`"
		if r.ValueType {
			remedy += ", and not `value: true`"
		}
		if !o.binary() {
			remedy = "a list, a map or a union, or make it a nullable class"
		}
		o.errorf(usedAt, "%s holds itself (%s > %s), so it would never end; put it in %s", r.Name, strings.Join(model.Names(o.path[i:]), " > "), r.Name, remedy)
		return false
	}
	o.path = append(o.path, r)
	ok := true
	model.Walk(r.Items, func(item model.Item) {
		if field, isField := item.(*model.Field); isField && ok {
			inner := heldByValue(field.Type)
			ok = inner == nil || !r.Deepens(inner) || o.place(inner, field.Pos)
		}
	})
	o.path = o.path[:len(o.path)-1]
	o.placed[r], o.records = true, append(o.records, r)
	return ok
}

// heldByValue returns the record that every value of t holds in some target, or nil.
func heldByValue(t model.Type) *model.Record {
	switch t := t.(type) {
	case *model.Struct, *model.Nested:
		return model.RecordOf(t)
	case *model.List:
		if t.Extent.IsFixed() {
			return heldByValue(t.Item)
		}
	case *model.Nullable:
		if r := model.RecordOf(t.Elem); r != nil && r.ValueType {
			return r
		}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Map, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return nil
}

// endless returns a record of a cycle that has no value which ends, or nil.
func endless(records []*model.Record) *model.Record {
	open := map[*model.Record]bool{}
	for _, r := range records {
		open[r] = true
	}
	for before := 0; len(open) != before; {
		before = len(open)
		maps.DeleteFunc(open, func(r *model.Record, _ bool) bool { return mayEnd(r.Items, open) })
	}
	if i := slices.IndexFunc(records, func(r *model.Record) bool { return open[r] }); i >= 0 {
		return records[i]
	}
	return nil
}

// mayEnd reports whether some items have a value that holds none of the open records.
func mayEnd(items []model.Item, open map[*model.Record]bool) bool {
	return !slices.ContainsFunc(items, func(item model.Item) bool {
		switch item := item.(type) {
		case *model.Field:
			return !valueMayEnd(item.Type, open)
		case *model.Choice:
			return !slices.ContainsFunc(item.Arms, func(arm *model.Arm) bool { return mayEnd(arm.Items, open) })
		case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		}
		return !mayEnd(contentsOf(item), open)
	})
}

func valueMayEnd(t model.Type, open map[*model.Record]bool) bool {
	switch t := t.(type) {
	case *model.Union:
		return slices.ContainsFunc(t.Cases, func(c *model.UnionCase) bool { return !open[c.Struct.Record] })
	case *model.List:
		return !t.Extent.IsFixed() || valueMayEnd(t.Item, open)
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Map, *model.Nullable,
		*model.Timestamp, *model.GUID, *model.Any:
	}
	return !open[model.RecordOf(t)]
}
