package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// countCell reads a count into a local, whose name is the field's and a suffix.
func (r *reader) countCell(c *model.Count, path, suffix string) {
	r.unlessAtEnd(path, []*model.Count{c}, func() {
		r.word(c.Int.Form, path, func(word typed, place expr) { r.setCount(c, word, place, path, suffix) })
	})
}

func (r *reader) setCount(c *model.Count, word typed, place expr, path, suffix string) {
	r.counts[c] = r.checkedNumber(c.Int, word.to(countType(c.Int)).plus(-c.Int.Offset), r.name(path, suffix), place, path)
}

// count returns a count that was read earlier, or reads a prefix, and the place where its field or block starts.
// It leaves b at the data, and the place is good while b stays there.
func (r *reader) count(c *model.Count, path, suffix string) (count typed, start expr) {
	start = here(-c.PrefixSize().Min)
	if !c.Apart && (r.forgivesEnd() || !c.PrefixSize().Fixed()) {
		r.advance()
		start = r.remember(lastName(path)+"_at", here(0)())
	}
	if !c.Apart {
		r.countCell(c, path, suffix)
	}
	r.advance()
	return r.counts[c], start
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
	opcode, targets := r.opcode, make([]expr, len(s.Parts))
	for i, part := range s.Parts {
		if part.Member != nil {
			targets[i] = r.member(part.Member)
		}
	}
	r.word(s.Form, name, func(loaded typed, place expr) {
		word := typed{code: ident(r.name("word", "")), typeName: loaded.typeName}
		r.emit(word.code().Op(":=").Add(loaded.code()))
		for i, part := range s.Parts {
			r.asOpcode(opcode != nil && opcode.Part == part && part.Const != nil, func() {
				r.part(part, word, s.Form.Scalar.Storage().Bits, targets[i], place, below(path, part.Name))
			})
		}
	})
}

func (r *reader) part(part *model.Part, word typed, wordBits int, target, place expr, path string) {
	value := extract(word, wordBits, part)
	_, isBool := part.Type.(*model.Bool)
	switch {
	case part.Const != nil:
		want := hexLiteral(*part.Const)
		r.failIf(value.code().Op("!=").Add(want), badValue(place, path, jen.Lit("expected %#x, found %#x"), apply(word.typeName, want), value.code()))
	case part.Count != nil:
		r.setCount(part.Count, value, place, path, "")
	case isBool:
		r.number(part.Type, word.op("&", hexLiteral(plan.PartMask(part))), wordBits, target, nil, path)
	case part.Member != nil:
		r.number(part.Type, value, wordBits, target, place, path)
	}
}
