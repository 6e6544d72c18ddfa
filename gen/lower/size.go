package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// tooDeepSize is the size of a tree past its maxDepth. Being negative, it ends every loop above, so a value that holds itself is no hang.
const tooDeepSize = -1 << 28

// sum is a size: what one expression can add up, then statements that add to a variable, then terms that need those statements.
type sum struct {
	constant int
	terms    []Expr
	ops      []Op
	late     []Expr
}

func (s *sum) add(more sum) {
	s.constant += more.constant
	s.terms, s.ops, s.late = append(s.terms, more.terms...), append(s.ops, more.ops...), append(s.late, more.late...)
}

// total returns the constant plus some terms.
func (s sum) total(terms ...Expr) Expr {
	if s.constant > 0 || len(terms) == 0 {
		terms = append([]Expr{length(s.constant)}, terms...)
	}
	return join("+", terms...)
}

func grow(size *Var, by Expr) []Op {
	return onlyIf(!isZero(by), do(&Set{size, Binary{"+", size, by}}))
}

func isZero(x Expr) bool {
	n, ok := ConstantOf(x)
	return ok && n == 0
}

// addTo returns statements that add the sum to a variable.
func (s sum) addTo(size *Var) []Op {
	return slices.Concat(grow(size, s.total(s.terms...)), s.ops, grow(size, join("+", s.late...)))
}

// declare returns statements that give a new variable the sum.
func (s sum) declare(size *Var) []Op {
	if !Uses(s.ops)[size] {
		return append(s.ops, &Let{size, s.total(append(s.terms, s.late...)...)})
	}
	return slices.Concat(do(&Let{size, s.total(s.terms...)}), s.ops, grow(size, join("+", s.late...)))
}

// measurer lowers a function that returns an encoded size.
type measurer struct {
	scope
	into   *Var                  // what statements add to
	widths map[*model.Count]*Var // the bytes of the varints that count something further on
}

func (s scope) size(f *Func) (ops []Op) {
	key := f.Key
	s, computed := s.withComputed(key.Record)
	m := measurer{scope: s, into: &Var{Role: "size", Of: Length}, widths: map[*model.Count]*Var{}}
	if s.depth != nil {
		ops = when(with(s.depth, ">", int64(s.record.Cycle.MaxDepth)), do(&Return{length(tooDeepSize)}))
	}
	if len(computed) > 0 {
		ops = append(ops, declaring(computed, s.computeAll(key.Items()))...)
	}
	if key.InBits {
		m.into.Role, f.State = "bits", []*Var{m.into}
		return slices.Concat(ops, m.itemsInBits(key.Items()), do(&Return{m.into}))
	}
	if key.Packet != nil {
		ops = append(ops, m.packet(key.Packet).declare(m.into)...)
	} else {
		ops = append(ops, m.items(key.Record.Items).declare(m.into)...)
	}
	if last, ok := ops[len(ops)-1].(*Let); ok && last.Var == m.into {
		return append(ops[:len(ops)-1], &Return{last.Value})
	}
	return append(ops, &Return{m.into})
}

func (m measurer) items(items []model.Item) (size sum) {
	for _, item := range items {
		size.add(m.item(item))
	}
	return size
}

func (m measurer) item(item model.Item) sum {
	switch item := item.(type) {
	case *model.Field:
		m.scope = m.at(item.Name)
		return m.value(item.Type, m.member(item.Member))
	case *model.Const, *model.Pad, *model.Split:
		return sum{constant: model.Sizer{}.Item(item).Min}
	case *model.Count:
		if size := item.Int.Form.Size(); size.Fixed() {
			return sum{constant: size.Min}
		}
		m.widths[item] = m.at(item.Name).local("width", Length)
		return sum{ops: do(&Let{Var: m.widths[item]}), late: []Expr{m.widths[item]}}
	case *model.Choice:
		if size := (model.Sizer{}).Item(item); size.Fixed() && len(outerCounts([]model.Item{item})) == 0 {
			return sum{constant: size.Min}
		}
		return m.byArm(item, func(arm *model.Arm) sum { return m.items(arm.Items) })
	case *model.Sized:
		return m.sized(item)
	case *model.Bits:
		return m.bits(model.Sizer{}.Item(item), func(m measurer) []Op { return m.itemsInBits(item.Items) })
	case *model.Tail:
		var size sum
		for _, field := range item.Fields {
			size.ops = append(size.ops, when(Has{m.self, field.Member}, m.item(field).addTo(m.into))...)
		}
		return size
	case *model.Zlib: // only encoding can tell
	}
	panic(model.Unhandled{Case: item})
}

func (m measurer) byArm(c *model.Choice, measure func(*model.Arm) sum) sum {
	op := m.branch(c, nil, func(arm *model.Arm) []Op { return measure(arm).addTo(m.into) })
	if c.Refuses {
		op.Else = nil
	}
	return sum{ops: do(op)}
}

// apart returns the size of some items, in a variable of its own.
func (m measurer) apart(name string, items []model.Item) (sum, *Var) {
	m.into = &Var{Field: name, Role: "size", Of: Length}
	return sum{ops: m.items(items).declare(m.into), late: []Expr{m.into}}, m.into
}

func (m measurer) sized(block *model.Sized) sum {
	if block.Count.Int.Form.Size().Fixed() || block.Count.Formula != nil {
		size := m.items(block.Items)
		size.constant += block.Count.PrefixSize().Min
		return size
	}
	size, contents := m.apart(block.Name, block.Items)
	size.add(m.varyingCount(block.Count, contents))
	return size
}

// numberSize measures a number whose width varies.
func (m measurer) numberSize(form model.Form, number Expr) sum {
	if converted := model.ConvertedOf(form); converted != nil {
		return m.convertedSize(converted, number)
	}
	_, bits := sent(form, number)
	return term(apply(VarintSize, Length, bits))
}

// afterOps returns a sum none of whose terms is worked out before statements.
func (s sum) afterOps() sum {
	return sum{constant: s.constant, ops: s.ops, late: append(s.terms, s.late...)}
}

// varyingCount accounts for a count whose width varies, once statements have worked it out.
func (m measurer) varyingCount(c *model.Count, count Expr) sum {
	width := m.numberSize(c.Int.Form, countOnWire(c.Int, count)).afterOps()
	if c.Apart {
		return sum{ops: append(width.ops, &Set{m.widths[c], width.late[0]})}
	}
	return width
}

// count measures the count of a Counted value.
func (m measurer) count(t model.Type, value Expr) (size sum) {
	e := model.ExtentOf(t)
	c, stated := e.Count, countOf(t, value)
	switch {
	case c.Int.Form.Size().Fixed() || c.Formula != nil:
		return sum{constant: c.PrefixSize().Min}
	case len(e.Sentinels) > 0:
		count := m.local("count", countType(c.Int))
		size.ops, stated = do(&Let{count, As(stated, count.Of)}), count
		for _, sentinel := range e.Sentinels {
			size.ops = append(size.ops, when(m.member(sentinel.Member), do(&Set{count, sentinelCount(sentinel, count)}))...)
		}
	case !c.Apart:
		return m.numberSize(c.Int.Form, countOnWire(c.Int, stated))
	}
	size.add(m.varyingCount(c, stated))
	return size
}

func term(x Expr) sum { return sum{terms: []Expr{x}} }

func (m measurer) value(t model.Type, value Expr) (size sum) {
	if list, ok := t.(*model.List); ok && list.Packed {
		return m.bits(model.Sizer{}.Type(t), func(m measurer) []Op { return m.valueInBits(list.Unpacked(), value) })
	}
	e := model.ExtentOf(t)
	isCounted := e != nil && e.IsCounted()
	if known := (model.Sizer{}).Type(t); known.Fixed() && !isCounted {
		return sum{constant: known.Min}
	}
	if isCounted {
		size = m.count(t, value)
	}
	if e != nil {
		size.constant += len(e.Terminator)
	}
	size.add(m.contents(t, value))
	return size
}

// contents measures a value without its count or terminator.
func (m measurer) contents(t model.Type, value Expr) sum {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		if float, ok := t.(*model.Float); ok {
			ops, number := m.quantize(float, value)
			size := sum{ops: ops}
			size.add(m.numberSize(float.Form, number).afterOps())
			return size
		}
		return m.numberSize(model.FormOf(t), toWire(t, value))
	case *model.Bytes:
		return term(lengthOf(value))
	case *model.Text:
		unit := t.Charset.Unit()
		size := term(times(textUnits(t, value), unit))
		if t.Nul && len(t.Extent.Sentinels) > 0 {
			size.ops = when(m.noSentinel(t.Extent), grow(m.into, length(unit)))
		} else if t.Nul {
			size.constant = unit
		}
		return size
	case *model.List:
		return m.list(t, value)
	case *model.Struct, *model.Nested:
		return term(m.sizeOf(m.call(Key{Mode: Size}, t, value)))
	case *model.Nullable, *model.Union:
		return m.fork(t, value)
	case *model.Map, *model.Timestamp, *model.GUID, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// sizeOf returns the result of a call. That of a tree which is too deep is negative only inside the tree.
func (m measurer) sizeOf(call *Call) Expr {
	if call.Record.Cycle != nil && !m.record.Deepens(call.Record) {
		return apply(Max, Length, SizeOf{call}, length(0))
	}
	return SizeOf{call}
}

func (m measurer) list(t *model.List, list Expr) sum {
	if size := (model.Sizer{}).Type(t.Item); size.Fixed() {
		return term(times(lengthOf(list), size.Min))
	}
	if choice, others := sharedChoice(t.Item); choice != nil {
		return m.byArm(choice, func(arm *model.Arm) sum {
			return term(times(lengthOf(list), others+model.Sizer{}.Items(arm.Items).Min))
		})
	}
	return sum{ops: do(m.eachItem(t, list, func(m measurer, item Expr) []Op { return m.value(t.Item, item).addTo(m.into) }))}
}

func (m measurer) eachItem(t *model.List, list Expr, add func(m measurer, item Expr) []Op) Op {
	index := &Var{Role: "index", Of: Length}
	m.scope = m.inItem()
	body := add(m, Item{list, index})
	if m.depth != nil {
		body = append(body, when(with(m.into, "<", 0), do(&Return{length(tooDeepSize)}))...)
	}
	return &Each{Index: index, List: list, Count: lengthOf(list), Of: t, Body: body}
}

// sharedChoice returns the choice that alone decides a struct's size and reads none of its members, and the bytes of its other items.
func sharedChoice(t model.Type) (choice *model.Choice, others int) {
	inner, ok := t.(*model.Struct)
	if !ok {
		return nil, 0
	}
	for _, item := range inner.Record.Items {
		if size := (model.Sizer{}).Item(item); size.Fixed() {
			others += size.Min
			continue
		}
		c, ok := item.(*model.Choice)
		varies := func(arm *model.Arm) bool { return !model.Sizer{}.Items(arm.Items).Fixed() }
		if !ok || choice != nil || slices.ContainsFunc(c.Arms, varies) || readsOwn(c, inner.Record) {
			return nil, 0
		}
		choice = c
	}
	return choice, others
}

// readsOwn reports whether a choice reads a member of the record that holds it.
func readsOwn(c *model.Choice, r *model.Record) (found bool) {
	eachRead(c, func(path []*model.Member) { found = found || path[0].Owner == r })
	return found
}

// packet measures a header, the fields and a trailer.
func (m measurer) packet(p *model.Packet) (size sum) {
	var body *Var
	if slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return h.Length != nil && !h.Length.Width.Fixed() }) {
		size, body = m.apart("body", p.Items)
	} else {
		size = m.items(p.Items)
	}
	framing := func(h *model.Header) model.Size { return h.Width.Plus(model.Exactly(h.TrailerBytes())) }
	differs := func(h *model.Header) bool { return framing(h) != model.Exactly(framing(p.Headers[0]).Min) }
	if p.Frame == nil || !slices.ContainsFunc(p.Headers, differs) {
		size.add(m.frame(p.Headers[0], body))
	} else {
		size.add(sum{ops: m.byFrameMember(p, func(h *model.Header) []Op { return m.frame(h, body).addTo(m.into) })})
	}
	return size
}

// frame measures a header and a trailer around a body, whose size only a varint length needs.
func (m measurer) frame(h *model.Header, body *Var) sum {
	others := func(fields []*model.HeaderField) sum {
		size := sum{constant: h.TrailerBytes()}
		for _, field := range fields {
			if field != h.Length || field.Width.Fixed() {
				size.add(m.item(field.Item))
			}
		}
		return size
	}
	size := others(h.Fields)
	if h.Length == nil || h.Length.Width.Fixed() {
		return size
	}
	var counted sum
	switch h.Length.Covers.Of {
	case model.OfPacket:
		counted = size
	case model.OfRest:
		counted = others(h.Fields[slices.Index(h.Fields, h.Length)+1:])
		size.ops = append(size.ops, counted.ops...)
	case model.OfBody:
	}
	stated, t := counted.total(slices.Concat([]Expr{body}, counted.terms, counted.late)...), h.Length.Count().Int
	if countsItself(h.Length) {
		stated = selfCounted(h.Length, stated)
	}
	size.add(m.numberSize(t.Form, countOnWire(t, stated)).afterOps())
	return size
}
