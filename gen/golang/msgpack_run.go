package golang

import (
	"github.com/dave/jennifer/jen"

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

// A runPiece is either constant bytes or a value.
type runPiece struct {
	bytes constantBytes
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

// addValue adds a value whose type is spread.
func (run *packRun) addValue(t model.Type, value jen.Code) {
	r := model.RecordOf(t)
	if r == nil {
		*run = append(*run, runPiece{t: t, value: value})
		return
	}
	run.addBytes(recordHead(r)...)
	for _, m := range inKeyOrder(r) {
		for range m.gap {
			run.addBytes("codeNil")
		}
		run.addValue(m.Type, memberOfValue(value, m.Member))
	}
}

// isLong reports whether the run is better written through the window w than appended piece by piece.
func (run packRun) isLong() bool { return len(run) > 2 }

func (plan *packPlan) packRun(run packRun) (body []jen.Code) {
	if !run.isLong() {
		for _, piece := range run {
			if piece.bytes != nil {
				body = append(body, appendToB(piece.bytes...))
			} else {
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
			}).Op("=").Add(ids(piece.bytes...)))
			size += len(piece.bytes)
			continue
		}
		body = append(body, jen.Id("putPacked"+typeWords(piece.t)).Call(jen.Id("w").Index(jen.Lit(size), jen.Empty()), piece.value))
		size += plan.factsOf(piece.t).size
	}
	return append([]jen.Code{ids("b", "w").Op("=").Id("extend").Call(jen.Id("b"), jen.Lit(size))}, body...)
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
	run.addBytes(head...)
	for _, m := range inKeyOrder(r) {
		if m.gap == 1 {
			run.addBytes("codeNil")
		} else if m.gap > 1 {
			endRun()
			body = append(body, jen.Id("b").Op("=").Id("packNils").Call(jen.Id("b"), jen.Lit(m.gap)))
		}
		if plan.isSpread(m.Type) {
			run.addValue(m.Type, memberOfP(m.Member))
			continue
		}
		endRun()
		body = append(body, plan.pack(m.Type, memberOfP(m.Member), valuePlace{m.Member})...)
	}
	endRun()
	return body
}
