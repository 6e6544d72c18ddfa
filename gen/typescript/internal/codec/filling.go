package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A decoder reads members into locals, and makes each object at once. So all objects of a type have one shape, which is fast.

// filling is some statements that give values to places: a function's, an item's or a [lower.Make]'s.
type filling struct {
	depth int
	mark  *line // before the statement at that depth which is being printed
}

// slot is the local for a place.
type slot struct {
	term
	owner       *filling
	declaration *line
	isRead      bool
}

func (f *function) filling(body func()) {
	f.fillings = append(f.fillings, &filling{depth: f.depth, mark: f.add(&line{})})
	body()
	f.fillings = f.fillings[:len(f.fillings)-1]
}

// markStatement notes where a local can be declared that the next statement sets in some of its branches.
func (f *function) markStatement() {
	for _, open := range f.fillings {
		if open.depth == f.depth {
			open.mark = f.add(&line{})
		}
	}
}

// slotOf returns the slot of a place, or nil if it is not one that this function fills.
func (f *function) slotOf(place lower.Expr) *slot {
	if member, ok := place.(lower.Member); ok && f.decodes() && f.slots[place] == nil && member.Of == lower.Expr(lower.Self{Record: f.Record}) {
		f.addSlot(place, f.name(member.Member.Name, ""), f.fillings[0])
	}
	return f.slots[place]
}

func (f *function) addSlot(place lower.Expr, name string, owner *filling) {
	f.slots[place] = &slot{term: typed(name, f.typeOf(place), f.isBig(place)), owner: owner}
}

// declareAhead declares a slot's local before the statement that is being printed.
func (f *function) declareAhead(place lower.Expr) {
	s, t := f.slots[place], f.typeOf(place)
	s.declaration = &line{local: s.text}
	member, isMember := place.(lower.Member)
	switch {
	case isMember && f.MayLack(member.Member):
		s.declaration.typed = ": " + localType(t, f.isBig(place)) + " | undefined"
	case model.NumberForm(t) != nil || s.least != nil || place.Type().Kind == lower.IsBool:
		s.declaration.text = f.zero(t, s.big).text
	default:
		s.declaration.typed = "!: " + localType(t, f.isBig(place))
	}
	f.insert(s.owner.mark, s.declaration)
}

func (f *function) fill(place lower.Expr, value term) {
	s := f.slots[place]
	if s.least != nil {
		value = value.as(s.big)
	}
	if s.declaration == nil && f.depth == s.owner.depth {
		s.declaration, s.narrowed = f.add(&line{local: s.text, typed: f.wideType(value), text: value.text, matters: true}), value.narrowed
	} else {
		if s.declaration == nil {
			f.declareAhead(place)
		}
		f.add(&line{local: s.text, sets: true, text: value.text, matters: true})
	}
	f.scope.facts[presence{place}] = true
}

func (f *function) readSlot(place lower.Expr) term {
	s := f.slots[place]
	if s.isRead = true; s.declaration == nil {
		f.declareAhead(place)
	}
	return f.orZeroIf(f.mayLack(place), s.term, f.typeOf(place))
}

// filled prints statements that fill a place, and returns its value. One that only declares it is spared.
func (f *function) filled(place lower.Expr, name string, ops []lower.Op) (value term) {
	f.filling(func() {
		f.addSlot(place, name, f.fillings[len(f.fillings)-1])
		f.ops(ops)
		s := f.slots[place]
		if last := f.lines[len(f.lines)-1]; last == s.declaration && !s.isRead {
			value = term{text: last.text, level: loosest}.within(s.span, s.big)
			*last = line{}
		} else {
			value = f.readSlot(place)
		}
	})
	return stored(value, f.typeOf(place), f.isBig(place)).within(span{}, false)
}

// keepsMember reports whether a skim has a record to return.
func (f *function) keepsMember() bool {
	return slices.ContainsFunc(f.Record.Members, func(m *model.Member) bool { return f.slots[f.own(m)] != nil || f.lowering.IsReadAgain(m) })
}

func (f *function) own(m *model.Member) lower.Expr {
	return lower.Member{Of: lower.Self{Record: f.Record}, Member: m}
}

func (f *function) returnRecord() {
	var secrets string
	properties := f.properties(f.Record, func(m *model.Member) string {
		secrets += only(m.Secret, ", "+shape.String(m.Name))
		s := f.slots[f.own(m)]
		switch {
		case s == nil && f.MayLack(m):
			return "undefined"
		case s == nil: // which a skim has no use for
			return stored(f.zero(m.Type, f.Big(m)), m.Type, f.Big(m)).text
		case s.least != nil && literalUnion(m.Type) != nil:
			return s.text + " as " + names.TypeScriptEnum(literalUnion(m.Type).Name) + only(f.MayLack(m), " | undefined")
		}
		return s.text
	})
	if secrets == "" || f.waits {
		f.listed("return {", properties, "};")
	} else {
		f.listed("return withSecrets<"+names.TypeScriptType(f.Record.Name)+">({", properties, "}"+secrets+");")
	}
}

// properties returns the parts of a record's literal.
func (m *module) properties(r *model.Record, value func(*model.Member) string) (properties []string) {
	if tag := m.Tag(r); tag != "" {
		properties = append(properties, tag+": "+shape.String(r.Name))
	}
	for _, member := range r.Members {
		text := value(member)
		properties = append(properties, only(text != member.Name || slices.Contains(reserved, text), member.Name+": ")+text)
	}
	return properties
}

func (f *function) make(op *lower.Make) {
	t, name := f.typeOf(op.Var), f.name(op.Var.Field, op.Var.Role)
	f.origins[op.Var] = op.Target
	if f.decodes() {
		f.spend(small(1), f.costs.item(t), op.Site)
		f.assign(op.Target, f.filled(op.Var, name, op.Body))
		return
	}
	big := f.isBig(op.Var)
	f.vars[op.Var] = typed(name, t, big)
	f.add(&line{local: name, typed: ": " + shape.Type(t, big), text: stored(f.zero(t, big), t, big).text})
	f.ops(op.Body)
	f.assign(op.Target, plain(name))
}
