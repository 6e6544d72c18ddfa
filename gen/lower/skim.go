package lower

import (
	"slices"

	"github.com/pktgen/pktgen/gen"

	"github.com/pktgen/pktgen/internal/model"
)

// A packet with no length is skimmed to find its end. The skim runs again from the packet's start whenever more bytes
// have come. A printer makes each loop and each search go on where it got to, so that all runs together take linear time.

// testedIn returns the members that conditions and formulas read again, in some records and in all that they hold.
func testedIn(roots []*model.Record) map[*model.Member]bool {
	tested := map[*model.Member]bool{}
	for r := range gen.Held(roots...) {
		model.Walk(r.Items, func(item model.Item) {
			eachRead(item, func(path []*model.Member) {
				for _, m := range path {
					tested[m] = true
				}
			})
		})
	}
	return tested
}

// canSkim reports whether all that a record reads again is numbers and the structs that hold them. A skim keeps nothing else.
func canSkim(r *model.Record) bool {
	for m := range testedIn([]*model.Record{r}) {
		if model.FormOf(m.Type) == nil && model.RecordOf(m.Type) == nil {
			return false
		}
	}
	return true
}

// withoutStores reduces a decoder to a skim: it drops the values that no condition reads, and the checks of those values.
// A block with a size stays as it is, unless inBlocks.
func (l *Lowering) withoutStores(ops []Op, inBlocks bool) (kept []Op) {
	for _, op := range ops {
		if _, blocks := op.parts(); inBlocks || !is[*Limit](op) {
			for _, block := range blocks {
				*block = l.withoutStores(*block, inBlocks)
			}
		}
		kept = append(kept, l.skimmed(op)...)
	}
	return kept
}

// IsReadAgain reports whether any condition or formula reads a member, so that a skim's caller may ask for its record.
func (l *Lowering) IsReadAgain(m *model.Member) bool { return l.tested[m] }

func (l *Lowering) isTested(target Expr) bool {
	member, ok := target.(Member)
	return ok && l.tested[member.Member]
}

func (l *Lowering) skimmed(op Op) []Op {
	switch op := op.(type) {
	case *Set:
		return onlyIf(is[*Var](op.Target) || is[Has](op.Target) || l.isTested(op.Target), do(op))
	case *Clear, *Data, *MakeList: // a skim starts with a value that is zero
		return nil
	case *Refuse:
		return onlyIf(!is[OutOfRange](op.Problem) && !is[WrongChecksum](op.Problem), do(op))
	case *Call:
		op.Mode = Skim
		if !l.isTested(op.Value) {
			op.Value = nil
		}
	case *Each:
		op.List = nil
		if op.Bit != nil {
			break
		}
		if size := (model.Sizer{}).Type(op.Of.Item); size.Fixed() && !slices.ContainsFunc(Callees(op.Body), mayBeShort) {
			return do(&Advance{op.Count, size.Min})
		}
	case *Gather:
		op.List, op.Expected = nil, nil
	case *Make:
		return replace(op.Body, func(inner Op) []Op { return unmade(op.Var, inner) })
	case *Let, *If, *Run, *Head, *Varint, *Until, *Advance, *Limit, *FromEnd, *Inflate, *Finish:
	case *Return, *Identify, *Hold, *PutVarint, *PutText, *PutBytes, *Terminate, *Store, *StoreVarint, *PutBits, *FlushBits, *Ensure, *CopyBytes,
		*Deflate, *Rewind, *Recognize, *PeekNumber, *Peeked, *Match, *Widen, *Found, *Missed, *Stated:
		panic(model.Unhandled{Case: op})
	}
	return do(op)
}

// unmade returns an operation of a skim that has no value for a nullable or a union. It makes a list of one of each level
// of a tree, so that a later run passes what an earlier one has finished.
func unmade(value *Var, op Op) []Op {
	if set, ok := op.(*Set); ok && set.Target == Expr(value) {
		return nil
	}
	call, ok := op.(*Call)
	if !ok || call.Record.Cycle == nil || model.RecordOf(value.Of.Model) != call.Record {
		return do(op)
	}
	once := &Each{Index: &Var{Role: "index", Of: Length}, Count: length(1), Of: &model.List{Item: value.Of.Model}, Once: true, InBits: call.InBits, Body: do(op)}
	if call.InBits {
		once.Bit = call.State[0]
	}
	return do(once)
}

// mayBeShort reports whether a record may take less than its size says, as it does with a lenient block.
func mayBeShort(key Key) bool {
	if key.Packet != nil {
		return model.PacketForgives(key.Packet)
	}
	return key.Lenient || model.Forgives(&model.Struct{Record: key.Record})
}

// PruneSkims leaves in a skim only what it needs to find the end. Every other fault is left to the decoder, so that a stream
// can go on after the packet. It is then for the printer to wait where bytes are missing, and to go on after a fault in a block.
func PruneSkims(l *Lowering, f *Func) {
	if f.Mode == Skim {
		f.Body = rewrite(l.withoutStores(f.Body, true), func(block []Op) (kept []Op) {
			for i, op := range block {
				kept = append(kept, pruned(op, block[i+1:min(i+2, len(block))])...)
			}
			return kept
		})
	}
}

// keepsMember reports whether some operations of a skim give a member its value.
func keepsMember(ops []Op) (keeps bool) {
	Walk(ops, func(op Op) {
		set, isSet := op.(*Set)
		call, isCall := op.(*Call)
		keeps = keeps || isSet && is[Member](set.Target) || isCall && call.Value != nil
	})
	return keeps
}

func pruned(op Op, next []Op) []Op {
	rest := do(&Advance{Left{}, 1})
	switch op := op.(type) {
	case *Refuse:
		return prunedCheck(op, next)
	case *Run:
		for i := range op.Cells {
			op.Cells[i].Constant = nil
		}
	case *Call:
		size := op.Record.Size
		if op.Packet != nil {
			size = model.Sizer{}.Type(&model.Nested{Packet: op.Packet})
		}
		if op.Value == nil && !op.InBits && size.Fixed() && !mayBeShort(op.Key) {
			return onlyIf(size.Min > 0, run(Cell{Size: size.Min}))
		}
	case *Gather:
		if op.Of.Extent.RunsToEnd() {
			return rest
		}
	case *Limit:
		if !keepsMember(op.Body) {
			return do(&Advance{op.Size, 1})
		}
		if trailer, ok := op.Body[0].(*FromEnd); ok {
			op.Size, op.Body = plus(op.Size, -int64(trailer.Size)), op.Body[1:]
			return append(do(op), run(Cell{Size: trailer.Size})...)
		}
	case *Inflate:
		if !keepsMember(op.Body) {
			return rest
		}
	case *Head:
		return op.Body
	case *Finish:
		return nil
	case *Let, *Set, *If, *Each, *Varint, *Until, *Advance, *FromEnd:
	case *Clear, *Data, *MakeList, *Return, *Identify, *Hold, *PutVarint, *PutText, *PutBytes, *Terminate, *Store, *StoreVarint,
		*PutBits, *FlushBits, *Ensure, *CopyBytes, *Deflate, *Rewind, *Recognize, *PeekNumber, *Peeked, *Match, *Make, *Widen, *Found, *Missed, *Stated:
		panic(model.Unhandled{Case: op})
	}
	return do(op)
}

// prunedCheck keeps a check only if the layout is not known after its fault.
func prunedCheck(op *Refuse, next []Op) []Op {
	lost := func(when Expr, ifStrict bool) []Op { return scope{}.refuse(when, Lost{ifStrict}, nil) }
	switch problem := op.Problem.(type) {
	case TooDeep, CutBits:
		return do(op)
	case NoLayout, Bad, Complaint:
		return do(&Refuse{When: op.When, Problem: Lost{}})
	case Misfit: // if the number is kept
		return onlyIf(Uses(next)[problem.Value], lost(op.When, false))
	case Misstated:
		return lost(problem.TooShort, false)
	case MissingItem: // so that the loop ends with the bytes
		return when(op.When, run(Cell{Size: 1}))
	case BadLength: // so that a reader does not wait for what it counts
		t := problem.Count.Int
		return onlyIf(problem.Header == nil, slices.Concat(
			lost(outside(problem.Length, t.Decoded(), t.Natural()), false),
			lost(outside(problem.Length, t.Natural(), t.Allowed), true),
		))
	case Cut, TooMany, TooManyBits, Unterminated, Mismatch:
		return nil
	case CutItem, OutOfRange, WrongSize, WrongChecksum, Malformed, NoFrame, NotSent, NotThere, Missing, Absent, Lost:
	}
	panic(model.Unhandled{Case: op.Problem})
}
