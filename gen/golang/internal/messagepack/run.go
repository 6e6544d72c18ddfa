package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// maxSpreadSize is the size of the largest struct that is written in its holder's run, and not by
// a call. It is enough for a vector or a quaternion; spreading more would only lengthen the output.
const maxSpreadSize = 40

// isSpread reports whether a member of this type joins a run.
func (plan *packPlan) isSpread(t model.Type) bool {
	facts := plan.factsOf(t)
	return facts.size > 0 && facts.size <= maxSpreadSize && !facts.refuses
}

// A packRun is constants, floats and bools that follow each other, and so need one check for room.
type packRun []runPiece

// A runPiece is constant bytes, constant text or a value.
type runPiece struct {
	bytes constantBytes
	text  string
	t     model.Type
	value jen.Code
}

func (run *packRun) addBytes(bytes ...string) {
	if n := len(*run); n == 0 || (*run)[n-1].bytes == nil {
		*run = append(*run, runPiece{})
	}
	last := &(*run)[len(*run)-1]
	last.bytes = append(last.bytes, bytes...)
}

func (run *packRun) addText(text string) {
	if n := len(*run); n == 0 || (*run)[n-1].text == "" {
		*run = append(*run, runPiece{})
	}
	(*run)[len(*run)-1].text += text
}

// textParts cuts a short text into the parts that the compiler stores without a call.
func textParts(text string) []string {
	const longestStored = 16
	if len(text) <= 2*longestStored && len(text) > longestStored {
		return []string{text[:longestStored], text[longestStored:]}
	}
	return []string{text}
}

// addKey adds what comes before a member's value in a map.
func (run *packRun) addKey(m *model.Member) {
	if m.Owner.NamedKeys {
		run.addText(packedKey(m))
	}
}

// addHead adds what comes before a record's members. That of a short map is text, so that it joins the keys beside it.
func (run *packRun) addHead(r *model.Record, head constantBytes) {
	const fixMap = 0x80
	if r.NamedKeys && len(head) == 1 {
		run.addText(string([]byte{fixMap | byte(len(r.Members))}))
	} else {
		run.addBytes(head...)
	}
}

// addValue adds a value whose type is spread.
func (run *packRun) addValue(t model.Type, value jen.Code) {
	r := model.RecordOf(t)
	if r == nil {
		*run = append(*run, runPiece{t: t, value: value})
		return
	}
	run.addHead(r, recordHead(r))
	for _, m := range inKeyOrder(r) {
		for range m.gap {
			run.addBytes("codeNil")
		}
		run.addKey(m.Member)
		run.addValue(m.Type, memberOfValue(value, m.Member))
	}
}

// isLong reports whether the run is better written through the window w than appended piece by piece.
func (run packRun) isLong() bool { return len(run) > 2 }

func (plan *packPlan) packRun(run packRun) (body []jen.Code) {
	if !run.isLong() {
		for _, piece := range run {
			switch {
			case piece.bytes != nil:
				body = append(body, appendToB(piece.bytes...))
			case piece.text != "":
				for _, part := range textParts(piece.text) {
					body = append(body, spell.Buffer().Op("=").Append(spell.Buffer(), jen.Lit(part).Op("...")))
				}
			default:
				body = append(body, plan.pack(piece.t, piece.value, valuePlace{})...)
			}
		}
		return body
	}
	size := 0
	for _, piece := range run {
		if piece.bytes != nil {
			body = append(body, jen.ListFunc(func(targets *jen.Group) {
				for i := range piece.bytes {
					targets.Id("w").Index(jen.Lit(size + i))
				}
			}).Op("=").Add(spell.Idents(piece.bytes...)))
			size += len(piece.bytes)
			continue
		}
		if piece.text != "" {
			for _, part := range textParts(piece.text) {
				end := size + len(part)
				body, size = append(body, jen.Copy(jen.Id("w").Index(jen.Lit(size), jen.Lit(end)), jen.Lit(part))), end
			}
			continue
		}
		body = append(body, jen.Id("putPacked"+spell.TypeWords(piece.t)).Call(jen.Id("w").Index(jen.Lit(size), jen.Empty()), piece.value))
		size += plan.factsOf(piece.t).size
	}
	return append([]jen.Code{spell.Idents("b", "w").Op("=").Id("extend").Call(jen.Id("b"), jen.Lit(size))}, body...)
}

// packMembers returns the statements that append the head and the members of p to b.
func (plan *packPlan) packMembers(r *model.Record, head constantBytes) (body []jen.Code) {
	var run packRun
	hasWindow := false
	endRun := func() {
		if run.isLong() && !hasWindow {
			body, hasWindow = append(body, jen.Var().Id("w").Index().Byte()), true
		}
		body, run = append(body, plan.packRun(run)...), nil
	}
	run.addHead(r, head)
	for _, m := range inKeyOrder(r) {
		if m.gap == 1 {
			run.addBytes("codeNil")
		} else if m.gap > 1 {
			endRun()
			body = append(body, jen.Id("b").Op("=").Id("packNils").Call(jen.Id("b"), jen.Lit(m.gap)))
		}
		run.addKey(m.Member)
		if plan.isSpread(m.Type) {
			run.addValue(m.Type, memberOfP(m.Member))
			continue
		}
		endRun()
		body = append(body, plan.pack(m.Type, memberOfP(m.Member), valuePlace{member: m.Member})...)
	}
	endRun()
	return body
}
