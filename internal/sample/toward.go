package sample

import (
	"github.com/pktgen/pktgen/internal/model"
)

// These propose changes that may give a formula a certain result. They undo one operator at a time and
// prove nothing: a search tries what they propose.

// reach searches for cells with which a formula has a result that is good enough. target is such a result.
func (b *builder) reach(x model.Operand, target model.Num, good func(model.Num) bool) bool {
	env := b.env()
	distance := func() int {
		if n, ok := env.Work(x); ok && good(n) {
			return 0
		}
		return 1
	}
	return distance() == 0 || len(b.cellsIn(x)) > 0 && b.search(distance, func() change { return b.nudge(x, target) })
}

func (b *builder) reachExactly(x model.Operand, target model.Num) bool {
	return b.reach(x, target, func(n model.Num) bool { return n == target })
}

// nudge proposes a change towards a target, or makes one cell small, since no other may make up for a large one.
func (b *builder) nudge(x model.Operand, target model.Num) change {
	if b.random.IntN(3) > 0 {
		return b.toward(x, target)
	}
	cells := b.cellsIn(x)
	if len(cells) == 0 {
		return change{}
	}
	c, small := pick(b.random, cells), model.Uint(b.random.Uint64N(5))
	if model.FormOf(c.of) == nil {
		return c.resized(small)
	}
	return c.numbered(clamp(small, model.Holdable(c.of)))
}

func (b *builder) toward(x model.Operand, target model.Num) change {
	switch x := x.(type) {
	case *model.MemberRef, *model.InnerRef, *model.ContextRef:
		if c := b.cellOf(x); c != nil {
			return c.numbered(clamp(target, model.Holdable(c.of)))
		}
		if field := b.computedAt(x); field != nil {
			return b.toward(field.is, target)
		}
	case *model.Masked:
		return b.towardStep(model.BitAnd, x.X, x.Y, target)
	case *model.Arithmetic:
		return b.towardStep(x.Op, x.X, x.Y, target)
	case *model.Select:
		chosen := x.Else
		if b.env().Holds(x.When) {
			chosen = x.Then
		}
		if !isLiteral(chosen) && b.random.IntN(3) > 0 {
			return b.toward(chosen, target)
		}
		return b.flip(pick(b.random, testsOf(x.When)))
	case *model.Measure:
		return b.towardMeasure(x, target)
	case *model.Literal:
	}
	return change{}
}

func isLiteral(x model.Operand) bool {
	_, ok := x.(*model.Literal)
	return ok
}

func (b *builder) towardMeasure(x *model.Measure, target model.Num) change {
	if model.IntOf(x.Of) != nil {
		return b.toward(x.Of, model.IntOf(x.Of).Member.FromBits(1<<target.Bits()-1))
	}
	if c := b.cellOf(x.Of); c != nil {
		switch x.Function {
		case model.Len:
			return c.resized(target)
		case model.Ones:
			return c.withSetBits(target)
		case model.TagOf:
		}
	}
	return change{}
}

func (b *builder) towardStep(op model.ArithmeticOp, x, y model.Operand, target model.Num) change {
	env := b.env()
	if isLiteral(y) || !isLiteral(x) && b.random.IntN(2) == 0 {
		return b.toward(x, leftOperand(op, env.Value(x), env.Value(y), target))
	}
	return b.toward(y, rightOperand(op, env.Value(x), env.Value(y), target))
}

// leftOperand returns what x might be for `x op y` to give a result.
func leftOperand(op model.ArithmeticOp, x, y, result model.Num) model.Num {
	switch op {
	case model.Add:
		return applied(result, model.Subtract, y)
	case model.Subtract:
		return applied(result, model.Add, y)
	case model.Multiply:
		return applied(result, model.Divide, y)
	case model.Divide:
		return applied(result, model.Multiply, y)
	case model.Remainder:
		return applied(applied(x, model.Subtract, applied(x, model.Remainder, y)), model.Add, result)
	case model.BitAnd:
		if applied(result, model.BitAnd, y) != result {
			result = y // it cannot be had, and was likely meant as "not zero"
		}
		return applied(applied(x, model.BitXor, applied(x, model.BitAnd, y)), model.BitOr, result)
	case model.BitOr:
		return applied(result, model.BitXor, applied(result, model.BitAnd, y))
	case model.BitXor:
		return applied(result, model.BitXor, y)
	case model.ShiftLeft:
		return applied(result, model.ShiftRight, y)
	case model.ShiftRight:
		return applied(result, model.ShiftLeft, y)
	}
	panic(model.Unhandled{Case: op})
}

// rightOperand is leftOperand for y.
func rightOperand(op model.ArithmeticOp, x, y, result model.Num) model.Num {
	switch op {
	case model.Add, model.Multiply, model.BitAnd, model.BitOr, model.BitXor:
		return leftOperand(op, y, x, result)
	case model.Subtract, model.Remainder:
		return applied(x, model.Subtract, result)
	case model.Divide:
		return applied(x, model.Divide, result)
	case model.ShiftLeft, model.ShiftRight:
		for by := range uint64(64) {
			if applied(x, op, model.Uint(by)) == result {
				return model.Uint(by)
			}
		}
		return model.Num{}
	}
	panic(model.Unhandled{Case: op})
}

// applied returns 1 for a step that fails, with which none does.
func applied(x model.Num, op model.ArithmeticOp, y model.Num) model.Num {
	if n, ok := op.Apply(x, y); ok {
		return n
	}
	return model.Uint(1)
}
