package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// countCell reads a count into a local, whose name is the field's and a suffix.
func (r *reader) countCell(c *model.Count, path, suffix string) {
	r.unlessAtEnd(path, []*model.Count{c}, func() {
		r.word(c.Int.Form, path, func(word typed, _ spell.Expr) { r.counts[c] = r.bindCount(c, word, r.name(path, suffix)) })
	})
}

// bindCount puts in a new local the count that a word stands for. Whatever uses it must check it: it may be negative.
func (f *function) bindCount(c *model.Count, word typed, name string) typed {
	count := word.to(countType(c.Int)).plus(-c.Int.Offset)
	f.emit(jen.Id(name).Op(":=").Add(count.code()))
	return typed{code: spell.Ident(name), typeName: count.typeName}
}

// count returns a count that was read earlier, or reads a prefix, and the place where its field or block starts.
// It leaves b at the data, and the place is good while b stays there. A sentinel's count is zero.
func (r *reader) count(c *model.Count, path, suffix string, sentinels ...model.Sentinel) (count typed, start spell.Expr) {
	start = here(-c.PrefixSize().Min)
	if !c.Apart && (r.forgivesEnd() || !c.PrefixSize().Fixed()) {
		r.advance()
		start = r.remember(lastName(path)+"_at", here(0)())
	}
	if !c.Apart {
		r.countCell(c, path, suffix)
	}
	r.advance()
	r.checkCount(c, sentinels, start, path)
	return r.counts[c], start
}

// length is count for a Fixed or Counted extent.
func (r *reader) length(e model.Extent, path string) (count typed, start spell.Expr) {
	if e.Kind == model.Fixed {
		r.advance()
		return typed{code: func() *jen.Statement { return jen.Lit(e.N) }, typeName: "int"}, here(0)
	}
	return r.count(e.Count, path, "count", e.Sentinels...)
}

// unlessSentinel sets the sentinels from the local that holds a count. It clears that if it is one of them, and otherwise runs check.
func (f *function) unlessSentinel(sentinels []model.Sentinel, count typed, check func()) {
	if len(sentinels) == 0 {
		check()
		return
	}
	var members []jen.Code
	for _, sentinel := range sentinels {
		f.emit(f.member(sentinel.Member)().Op("=").Add(count.code()).Op("==").Add(spell.Number(sentinel.Value, true)))
		members = append(members, f.member(sentinel.Member)())
	}
	isSentinel, empty := spell.Joined("||", members), count.code().Op("=").Lit(0)
	if otherwise := f.block(check); len(otherwise) > 0 {
		f.emit(f.ifElse(isSentinel, []jen.Code{empty}, otherwise))
	} else {
		f.emitIf(isSentinel, empty)
	}
}

func (r *reader) split(s *model.Split, path string) {
	var counts []*model.Count
	for _, part := range s.Parts {
		if part.Count != nil {
			counts = append(counts, part.Count)
		}
	}
	r.unlessAtEnd(s.Parts[0].Name, counts, func() { r.parts(s, path) }, r.clearing(model.Carried([]model.Item{s}))...)
}

func (r *reader) parts(s *model.Split, path string) {
	name := below(path, s.Parts[0].Name)
	if plan.IsPadding(s) {
		r.cell(name, s.Form.Bytes(), nil)
		return
	}
	opcode, targets := r.opcode, make([]spell.Expr, len(s.Parts))
	for i, part := range s.Parts {
		if part.Member != nil {
			targets[i] = r.member(part.Member)
		}
	}
	r.word(s.Form, name, func(loaded typed, place spell.Expr) {
		word := typed{code: spell.Ident(r.name("word", "")), typeName: loaded.typeName}
		r.emit(word.code().Op(":=").Add(loaded.code()))
		for i, part := range s.Parts {
			r.asOpcode(opcode != nil && opcode.Part == part && part.Const != nil, func() {
				r.part(part, word, s.Form.Scalar.Storage().Bits, targets[i], place, below(path, part.Name))
			})
		}
	})
}

func (r *reader) part(part *model.Part, word typed, wordBits int, target, place spell.Expr, path string) {
	value := extract(word, wordBits, part)
	_, isBool := part.Type.(*model.Bool)
	switch {
	case part.Const != nil:
		want := spell.Hex(*part.Const)
		r.failIf(value.code().Op("!=").Add(want), badValue(place, path, jen.Lit("expected %#x, found %#x"), spell.Apply(word.typeName, want), value.code()))
	case part.Count != nil:
		r.counts[part.Count] = r.bindCount(part.Count, value, r.name(path, ""))
	case isBool:
		r.number(part.Type, word.op("&", spell.Hex(plan.PartMask(part))), wordBits, target, nil, path)
	case part.Member != nil:
		r.inMember(part.Member, part.Type, func() { r.limitedNumber(part.Type, value, wordBits, target, place, path) })
	}
}
