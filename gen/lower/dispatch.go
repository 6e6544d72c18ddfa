package lower

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Dispatch returns the search for the header with which the input starts. It never moves the cursor, and each of
// its paths ends in [Found] or [Missed]. It looks no further into a part of the tree in which wanted takes no header.
func Dispatch(root *model.Dispatch, wanted func(*model.Header) bool) []Op {
	if root == nil {
		return do(&Missed{Why: NoneAtAll})
	}
	s := &searcher{wanted: wanted}
	if root.When != nil && s.startsAlike(root) {
		s.start(root.Then)
	}
	s.node(root)
	return s.ops
}

// StatedSize returns the search for the size that a header's length gives. It ends in [Stated] or [Missed].
func StatedSize(h *model.Header) []Op {
	s, field := &searcher{}, h.Length
	t := field.Count().Int
	stated, number := s.length(field)
	op := &Stated{Length: field, Offset: number.offset, Bits: stated, Least: length(h.Width.Min + h.TrailerBytes())}
	op.Uncounted = plus(As(s.offset(field.Covers.From), Int64), int64(field.Covers.After)-t.Offset)
	if field.End().After != nil {
		op.Least = apply(Max, Length, op.Least, plus(s.offset(field.End()), int64(h.TrailerBytes())))
	}
	if from := field.Covers.From; from.After != nil && t.Offset > 0 && !from.Same(field.End()) { // the length may be negative
		op.Least = apply(Max, Length, op.Least, plus(s.offset(from), int64(field.Covers.After)))
	}
	if model.Limited(t) {
		op.Limited = outside(stated, t.Form.Range(), model.Range{Min: t.Allowed.Min.Plus(t.Offset), Max: t.Allowed.Max.Plus(t.Offset)})
	}
	return append(s.ops, op)
}

// searcher lowers one path of a search, and knows what the operations so far have found out.
type searcher struct {
	wanted  func(*model.Header) bool
	ops     []Op
	known   int // the input has at least so many bytes
	varints []headerNumber
	hasRoom bool // the length has been found to cover the first number
}

// headerNumber is a number that a search has read.
type headerNumber struct {
	name              string
	at                model.Place
	bits              int // of a varint
	converted         *model.Converted
	value             Expr
	offset, size, end Expr
}

func (n headerNumber) missed(why Miss) *Missed {
	return &Missed{Why: why, Field: n.name, Offset: n.offset, Size: n.size}
}

// path returns the operations of a branch, whose findings do not hold outside it.
func (s *searcher) path(build func(*searcher)) []Op {
	inner := &searcher{wanted: s.wanted, known: s.known, hasRoom: s.hasRoom, varints: slices.Clip(s.varints)}
	build(inner)
	return inner.ops
}

func (s *searcher) follow(node *model.Dispatch) []Op {
	return s.path(func(s *searcher) { s.node(node) })
}

func (s *searcher) add(ops ...Op) { s.ops = append(s.ops, ops...) }

// offset returns where a place is. It reads the varints before the place.
func (s *searcher) offset(place model.Place) Expr {
	if place.After == nil {
		return length(place.Offset)
	}
	return plus(s.read(place.After.Name, place.After.At, place.After.Form()).end, int64(place.Offset))
}

// read returns a number of the header, after any check that the input holds it.
func (s *searcher) read(name string, at model.Place, form model.Form) headerNumber {
	word, bits := Raw(form)
	n := headerNumber{name: name, at: at, bits: bits, converted: model.ConvertedOf(form), offset: s.offset(at)}
	if word != nil {
		n.value, n.size, n.end = Load{*word, Here{n.offset}}, length(word.Bytes()), plus(n.offset, int64(word.Bytes()))
		if end, isConstant := ConstantOf(n.end); !isConstant || end > s.known {
			s.add(when(Binary{"<", Left{}, n.end}, do(n.missed(CutOff)))...)
			s.known = max(s.known, end)
		}
		return n
	}
	if i := slices.IndexFunc(s.varints, func(met headerNumber) bool {
		return met.at.Same(at) && met.bits == bits && met.converted == n.converted
	}); i >= 0 {
		met := s.varints[i]
		met.name = name
		return met
	}
	op := &PeekNumber{&Var{name, "", Uint64}, &Var{name, "width", Length}, &Var{name, "end", Length}, name, n.offset, bits, n.converted}
	n.value, n.size, n.end = op.Value, op.Size, op.End
	s.add(op)
	s.varints = append(s.varints, n)
	return n
}

// length reads a length field, and returns its bits.
func (s *searcher) length(field *model.HeaderField) (Expr, headerNumber) {
	n := s.read(field.Name, field.At, field.Form())
	if field.Part != nil {
		return extract(n.value, field.Form().Holds().Bits, field.Part), n
	}
	return n.value, n
}

// reaches returns the condition that the stated length covers a node's number.
func (s *searcher) reaches(node *model.Dispatch) (Expr, headerNumber) {
	bits, n := s.length(node.Length)
	stated, from, least := countFrom(node.Length.Count().Int, bits), node.Length.Covers.From, int64(node.Form.Size().Min)
	needed := plus(s.offset(node.At), least)
	if distance := node.At.Offset - from.Offset; from.Plus(distance).Same(node.At) { // no varint lies between them
		needed = plus(length(distance), least)
	} else if from != (model.Place{}) {
		needed = Binary{"-", needed, s.offset(from)}
	}
	return Binary{">=", stated, As(needed, stated.Type())}, n
}

func (s *searcher) leadsToWanted(node *model.Dispatch) bool {
	if node == nil {
		return false
	}
	if node.Header != nil {
		return s.wanted(node.Header)
	}
	return s.leadsToWanted(node.Then) || s.leadsToWanted(node.Default) ||
		slices.ContainsFunc(node.Cases, func(c model.DispatchCase) bool { return s.leadsToWanted(c.Next) })
}

func (s *searcher) node(node *model.Dispatch) {
	switch {
	case s.wanted != nil && !s.leadsToWanted(node):
		s.add(&Found{})
		return
	case node.Header != nil:
		s.add(&Found{node.Header})
		return
	case node.When != nil:
		s.add(when(Condition(node.When), s.follow(node.Then))...)
		if node.Default == nil {
			s.add(&Missed{Why: NoneInContext})
		}
	default:
		s.guarded(node)
	}
	if node.Default != nil {
		s.node(node.Default)
	}
}

// startsAlike reports whether the search reads and checks the same first number in every context, so that it can do so once.
func (s *searcher) startsAlike(root *model.Dispatch) bool {
	starts := map[string]bool{}
	for node := root; ; node = node.Default {
		if node == nil {
			return false
		}
		first := cmp.Or(node.Then, node)
		if first.Form == nil || first.Default != nil || s.wanted != nil && !s.leadsToWanted(first) {
			return false
		}
		starts[Text(s.path(func(s *searcher) { s.start(first) }))] = true
		if node.When == nil {
			return len(starts) == 1
		}
	}
}

func (s *searcher) start(node *model.Dispatch) {
	s.needRoom(node)
	s.read(node.Field, node.At, node.Form)
	s.hasRoom = true
}

// needRoom ends the search at a length that does not cover a node's number.
func (s *searcher) needRoom(node *model.Dispatch) {
	if node.Length != nil {
		reaches, stated := s.reaches(node)
		noRoom := stated.missed(NoRoom)
		noRoom.Wanted = node.Field
		s.add(when(Negate(reaches), do(noRoom))...)
	}
}

// guarded is match, for a packet that is long enough to hold the node's number.
func (s *searcher) guarded(node *model.Dispatch) {
	var guard Expr // without which the search goes straight to Default
	if node.Length != nil && node.Default != nil {
		guard, _ = s.reaches(node)
	} else if !s.hasRoom {
		s.needRoom(node)
	}
	s.hasRoom = false
	if node.MayEnd && node.Default != nil {
		guard = join("&&", guard, Binary{">=", Left{}, plus(s.offset(node.At), int64(node.Form.Size().Min))})
	}
	if guard == nil {
		s.match(node)
	} else {
		s.add(when(guard, s.path(func(s *searcher) { s.match(node) }))...)
	}
}

// match reads a node's number and follows its cases. It goes on only if the node has a Default.
func (s *searcher) match(node *model.Dispatch) {
	n := s.read(node.Field, node.At, node.Form)
	op, unknown := &If{Subject: n.value}, n.missed(Unknown)
	unknown.Like = node.Unknown
	if node.Masked() {
		op.Subject = mask(n.value, node.Mask)
	}
	for _, next := range node.Cases {
		value := hex(next.Value, n.value.Type())
		value.Digits = 2 * node.Form.Size().Min
		op.Cases = append(op.Cases, Case{When: Binary{"==", op.Subject, value}, Values: []Expr{value}, Body: s.follow(next.Next)})
	}
	switch {
	case node.Default != nil:
		s.add(onlyIf(len(op.Cases) > 0, do(op))...)
	case len(op.Cases) == 1:
		s.add(when(Negate(op.Cases[0].When), do(unknown))...)
		s.add(op.Cases[0].Body...)
	default:
		s.add(append(onlyIf(len(op.Cases) > 0, do(op)), unknown)...)
	}
}
