package lower

import "slices"

// Walk calls visit for each operation, before those that it holds.
func Walk(ops []Op, visit func(Op)) {
	for _, op := range ops {
		visit(op)
		_, blocks := op.parts()
		for _, block := range blocks {
			Walk(*block, visit)
		}
	}
}

// rewrite replaces each block by what change makes of it, the innermost first.
func rewrite(ops []Op, change func([]Op) []Op) []Op {
	if len(ops) == 0 {
		return nil
	}
	for _, op := range ops {
		_, blocks := op.parts()
		for _, block := range blocks {
			*block = rewrite(*block, change)
		}
	}
	return change(ops)
}

func replace(ops []Op, change func(Op) []Op) []Op {
	return rewrite(ops, func(block []Op) []Op {
		changed := make([]Op, 0, len(block))
		for _, op := range block {
			changed = append(changed, change(op)...)
		}
		return changed
	})
}

// walkExpr calls visit for an expression, which may be nil, and for all inside it.
func walkExpr(x Expr, visit func(Expr)) {
	if x != nil {
		visit(x)
		for _, operand := range x.operands() {
			walkExpr(operand, visit)
		}
	}
}

func walkExprs(ops []Op, visit func(Expr)) {
	Walk(ops, func(op Op) {
		exprs, _ := op.parts()
		for _, x := range exprs {
			walkExpr(x, visit)
		}
	})
}

// mentions reports whether an expression holds one of the type T.
func mentions[T Expr](x Expr) (found bool) {
	walkExpr(x, func(x Expr) { found = found || is[T](x) })
	return found
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

// Uses returns the variables that some operations read.
func Uses(ops []Op) map[*Var]bool {
	used := map[*Var]bool{}
	walkExprs(ops, func(x Expr) {
		if v, ok := x.(*Var); ok {
			used[v] = true
		}
	})
	return used
}

// Mentions reports whether some operations read or set a variable.
func Mentions(ops []Op, v *Var) bool {
	found := Uses(ops)[v]
	Walk(ops, func(op Op) { found = found || Assigned(op) == v })
	return found
}

// Assigned returns the variable that a [Set] or a [Clear] writes, or nil.
func Assigned(op Op) (v *Var) {
	if set, ok := op.(*Set); ok {
		v, _ = set.Target.(*Var)
	} else if cleared, ok := op.(*Clear); ok {
		v, _ = cleared.Target.(*Var)
	}
	return v
}

// Callees returns the functions that some operations call, in order. One may be there twice.
func Callees(ops []Op) (keys []Key) {
	Walk(ops, func(op Op) {
		if call, ok := op.(*Call); ok {
			keys = append(keys, call.Key)
		}
	})
	walkExprs(ops, func(x Expr) {
		if size, ok := x.(SizeOf); ok {
			keys = append(keys, size.Call.Key)
		}
	})
	return keys
}

// Stays reports whether some operations only check and assign, and so leave the cursor where it is.
func Stays(ops ...Op) bool {
	stays := true
	Walk(ops, func(op Op) {
		stays = stays && (is[*Let](op) || is[*Set](op) || is[*Clear](op) || is[*Hold](op) || is[*Refuse](op) || is[*If](op) || is[*Return](op) || is[*Peeked](op))
	})
	return stays
}

// AsksLeft reports whether an operation itself, and not only what it holds, reads how many bytes are left.
func AsksLeft(op Op) (asks bool) {
	exprs, _ := op.parts()
	for _, x := range exprs {
		walkExpr(x, func(x Expr) {
			call, _ := x.(Apply)
			asks = asks || is[Left](x) || is[Before](x) || call.Function == UpTo
		})
	}
	return asks
}

// Ends reports whether nothing can follow some operations.
func Ends(ops []Op) bool {
	if len(ops) == 0 {
		return false
	}
	last := ops[len(ops)-1]
	refusal, _ := last.(*Refuse)
	return refusal != nil && refusal.When == nil || is[*Return](last) || is[*Found](last) || is[*Missed](last) || is[*Peeked](last)
}

// dropUnused removes the variables that nothing reads, and the branches that then do nothing.
func dropUnused(f *Func) {
	for dropped := true; dropped; {
		dropped = false
		used := Uses(f.Body)
		for _, v := range f.State {
			used[v] = true
		}
		Walk(f.Body, func(op Op) {
			if made, ok := op.(*Make); ok { // what is set there is the target's
				used[made.Var] = true
			}
		})
		f.Body = rewrite(f.Body, func(block []Op) []Op {
			for _, op := range block {
				dropSlots(op, used)
			}
			kept := slices.DeleteFunc(block, func(op Op) bool { return isIdle(op, used) })
			dropped = dropped || len(kept) < len(block)
			return kept
		})
	}
}

func dropSlots(op Op, used map[*Var]bool) {
	if run, ok := op.(*Run); ok {
		for i := range run.Cells {
			if !used[run.Cells[i].Slot] {
				run.Cells[i].Slot = nil
			}
		}
	}
}

func isIdle(op Op, used map[*Var]bool) bool {
	if let, ok := op.(*Let); ok {
		return !used[let.Var]
	}
	if v := Assigned(op); v != nil {
		return !used[v]
	}
	if match, ok := op.(*Match); ok {
		return len(match.Else) == 0 && !slices.ContainsFunc(match.Cases, func(c MatchCase) bool { return len(c.Body) > 0 })
	}
	branch, ok := op.(*If)
	return ok && len(branch.Else) == 0 && !slices.ContainsFunc(branch.Cases, func(c Case) bool { return len(c.Body) > 0 })
}

// when returns an If with one case.
func when(condition Expr, then []Op, otherwise ...Op) []Op {
	return []Op{&If{Cases: []Case{{When: condition, Body: then}}, Else: otherwise}}
}

func run(cell Cell) []Op { return []Op{&Run{Cells: []Cell{cell}}} }

func do(ops ...Op) []Op { return ops }
