package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// IsPlain reports whether a header is whole words at fixed offsets, with no trailer.
func IsPlain(h *model.Header) bool {
	return h.Width.Fixed() && len(h.Trailer) == 0 &&
		!slices.ContainsFunc(h.Fields, func(field *model.HeaderField) bool {
			return is[*model.Split](field.Item) || !is[*model.Const](field.Item) && model.ConvertedOf(field.Form()) != nil
		})
}

// JoinPlainHeaders lets a plain header share a run with the first fields. It comes before [MergeRuns].
// In any other header, a wrong opcode must be found before input that is too short for those fields.
func JoinPlainHeaders(_ *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) []Op {
		if head, ok := op.(*Head); ok && IsPlain(head.Header) {
			return head.Body
		}
		return do(op)
	})
}

// CheckLengthFirst refuses a whole packet at once if the input is longer than its length says. Its fields then need no limit.
func CheckLengthFirst(_ *Lowering, f *Func) {
	if f.Mode != Decode || !f.IsWhole() || !statesLength(f.Packet) {
		return
	}
	end := slices.IndexFunc(f.Body, func(op Op) bool { return is[*Limit](op) })
	header := replace(f.Body[:end], func(op Op) []Op {
		refusal, _ := op.(*Refuse)
		if refusal == nil || !is[Misstated](refusal.Problem) {
			return do(op)
		}
		problem := refusal.Problem.(Misstated)
		terms := Terms("||", problem.TooLong)
		tooLong := terms[len(terms)-1].(Binary)
		terms[len(terms)-1] = Binary{"!=", tooLong.X, tooLong.Y}
		if len(problem.Header.Trailer) > 0 { // a length that agrees with the input covers only the header
			terms = append(terms, problem.TooShort)
		}
		refusal.When = join("||", terms...)
		return do(op)
	})
	f.Body = slices.Concat(header, f.Body[end].(*Limit).Body)
	dropUnused(f)
}

// CheckHeadersAtOnce gives a plain header one check, which for a whole packet also covers the first run and, if nothing
// follows that, the end. The target finds out what is wrong only once it has failed. It follows [CheckLengthFirst] and [MergeRuns].
func CheckHeadersAtOnce(_ *Lowering, f *Func) {
	if f.Mode != Decode {
		return
	}
	f.Body = rewrite(f.Body, func(block []Op) []Op {
		at := slices.IndexFunc(block, func(op Op) bool { return is[*Head](op) })
		if at < 0 || !IsPlain(block[at].(*Head).Header) {
			return block
		}
		head, after := block[at].(*Head), block[at+1:]
		h, all := head.Header, &Run{Checked: true}
		for _, cell := range head.Body[0].(*Run).Cells {
			cell.Constant = nil
			all.Cells = append(all.Cells, cell)
		}
		var fields []Cell
		if f.IsWhole() && len(after) > 0 && is[*Run](after[0]) {
			fields, after = after[0].(*Run).Cells, after[1:]
			all.Cells = append(all.Cells, fields...)
		}
		isAll := f.IsWhole() && len(after) == 1 && is[*Finish](after[0]) && !after[0].(*Finish).Ignores
		if isAll {
			after = nil
		}
		check := &Refuse{When: malformed(h, all.Bytes(), isAll, f.IsWhole()), Problem: Malformed{h, fields}}
		return slices.Concat(block[:at], do(check, all), after)
	})
}

// malformed returns the condition that the input does not start with a plain header and at least, or with isAll just, size bytes.
// With isWhole the length must say all of the input.
func malformed(h *model.Header, size int, isAll, isWhole bool) Expr {
	wrong := with(Left{}, "<", int64(size))
	if isAll {
		wrong = with(Left{}, "!=", int64(size))
	}
	var known []byte
	endKnown := func(end int) {
		if len(known) > 0 {
			wrong, known = join("||", wrong, Not{Holds{here(end - len(known)), known}}), nil
		}
	}
	for _, field := range h.Fields {
		switch c, isConstant := field.Item.(*model.Const); {
		case isConstant:
			known = append(known, c.Bytes...)
		case field == h.Length && isAll && lengthBytes(h, size) != nil:
			known = append(known, lengthBytes(h, size)...)
		default:
			endKnown(field.At.Offset)
			if field == h.Length {
				wrong = join("||", wrong, misstated(h, isWhole))
			}
		}
	}
	endKnown(h.Width.Min)
	return wrong
}

func misstated(h *model.Header, isWhole bool) Expr {
	field, t := h.Length, h.Length.Count().Int
	word, _ := Raw(t.Form)
	stated := Load{*word, here(field.At.Offset)}
	size := plus(As(stated, countType(t)), int64(uncounted(field))-t.Offset)
	left := As(Left{}, size.Type())
	wrong := Expr(Binary{"!=", size, left})
	if !isWhole {
		wrong = join("||", Binary{">", size, left}, with(size, "<", int64(h.Width.Min)))
	}
	if !model.Limited(t) {
		return wrong
	}
	return join("||", wrong, outside(countFrom(t, stated), t.Decoded(), t.Allowed))
}
