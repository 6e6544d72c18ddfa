package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// maxInlined is the most fields of a struct that are printed at each of its uses. The number is
// arbitrary: inlining saves a call and a bounds check, and nested structs could multiply the output.
const maxInlined = 24

// InlineStructs replaces each call for a small struct of fixed size by what it does.
func InlineStructs(l *Lowering, f *Func) {
	f.Body = replace(f.Body, l.inlined)
}

// InlineItems is InlineStructs for the items of lists alone, so that [StrideLoops] can make their loops fast.
func InlineItems(l *Lowering, f *Func) {
	Walk(f.Body, func(op Op) {
		if loop, ok := op.(*Each); ok && len(loop.Body) == 1 {
			loop.Body = l.inlined(loop.Body[0])
		}
	})
}

func (l *Lowering) inlined(op Op) []Op {
	call, ok := op.(*Call)
	if !ok || !l.mayInline(call) || !call.Record.Size.Fixed() {
		return do(op)
	}
	room := maxInlined
	if flat, ok := l.flatten(l.expand(call), &room); ok {
		return flat
	}
	l.bulky[call.Key] = true
	return do(op)
}

func (l *Lowering) mayInline(call *Call) bool {
	r := call.Record
	if l.KnowsAbsence && len(r.Members) == 0 { // only the call would notice that it has no value
		return false
	}
	if call.InBits && (call.Mode != Encode || !l.NarrowWords) { // only a narrow encoder has no State to hand on
		return false
	}
	return call.Mode != Skim && call.Packet == nil && r.Cycle == nil && len(r.Items) <= maxInlined && !l.bulky[call.Key]
}

// flatten returns some operations with their calls expanded, if they are then a few fields of fixed sizes and their checks.
func (l *Lowering) flatten(ops []Op, room *int) (flat []Op, ok bool) {
	for _, op := range fixedDataInRuns(ops) {
		expanded := do(op)
		text, isText := op.(*PutText)
		switch call, isCall := op.(*Call); {
		case isCall && l.mayInline(call):
			*room--
			if expanded, ok = l.flatten(l.expand(call), room); !ok {
				return nil, false
			}
		case is[*Run](op), is[*PutBits](op), isText && text.Size > 0:
			*room -= max(1, count[*Set](expanded))
		case !Stays(op):
			return nil, false
		}
		if *room < 0 {
			return nil, false
		}
		flat = append(flat, expanded...)
	}
	return flat, true
}

func count[T Op](ops []Op) (n int) {
	Walk(ops, func(op Op) {
		if is[T](op) {
			n++
		}
	})
	return n
}

// HoistChoices makes a choice before a loop if it goes the same way for every item, and each way leaves the items flat.
// Each arm then has a loop of its own, which [StrideLoops] can make fast. It comes before [InlineStructs].
func HoistChoices(l *Lowering, f *Func) {
	f.Body = replace(f.Body, func(op Op) []Op {
		if loop, ok := op.(*Each); ok && len(loop.Body) == 1 && !isOpen(loop.Of) {
			if call, ok := loop.Body[0].(*Call); ok && l.mayInline(call) {
				if hoisted := l.hoist(loop, call); hoisted != nil {
					return do(hoisted)
				}
			}
		}
		return do(op)
	})
}

func (l *Lowering) hoist(loop *Each, call *Call) *If {
	body := l.expand(call)
	at := slices.IndexFunc(body, func(op Op) bool { return is[*If](op) && !Stays(op) })
	if at < 0 {
		return nil
	}
	choice := body[at].(*If)
	exprs, arms := choice.parts()
	if slices.ContainsFunc(exprs, func(x Expr) bool { return mentions[Left](x) || variesByItem(x, call) }) {
		return nil
	}
	for i, arm := range arms {
		// Passes change operations in place, so each loop needs its own.
		fresh, room := l.expand(call), maxInlined
		_, freshArms := fresh[at].parts()
		if refusal := refusalIn(*arm); refusal != nil {
			before, _ := l.flatten(fresh[:at], &room)
			*arm = do(refuseFirstItem(loop, refusal, before))
			continue
		}
		flat, ok := l.flatten(slices.Concat(fresh[:at], *freshArms[i], fresh[at+1:]), &room)
		if !ok {
			return nil
		}
		own := *loop
		own.Body, *arm = flat, do(&own)
	}
	return choice
}

// variesByItem reports whether an expression of a struct's function reads any variable but those that its call captures.
func variesByItem(x Expr, call *Call) (varies bool) {
	outer := Uses(do(&Call{Captures: call.Captures}))
	walkExpr(x, func(x Expr) {
		v, ok := x.(*Var)
		varies = varies || ok && !outer[v]
	})
	return varies
}

// refusalIn returns the operation with which an arm always fails, or nil.
func refusalIn(arm []Op) *Refuse {
	if len(arm) == 1 {
		if refusal, ok := arm[0].(*Refuse); ok && refusal.When == nil {
			return refusal
		}
	}
	return nil
}

// refuseFirstItem returns the fault that a loop would meet in its first item, after the operations before.
func refuseFirstItem(loop *Each, refusal *Refuse, before []Op) *Refuse {
	refusal.When, refusal.Path = with(lengthOf(loop.List), ">", 0), loop.Path+"[0]."+refusal.Path
	if refusal.At != nil {
		offset := 0
		for _, op := range before {
			if cells, ok := op.(*Run); ok {
				offset += cells.Bytes()
			}
		}
		refusal.At = here(offset)
	}
	return refusal
}

func leastSize(t model.Type) int { return model.Sizer{}.Type(t).Min }
