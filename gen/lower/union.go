package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// A union and a nullable value are both a number, and then one of several things that the number picks.
// This file lowers them once as such a fork, in and out of bits blocks.

// way is one thing that a fork may hold.
type way struct {
	scope            // of what it holds
	holds model.Type // nil for null
	value Expr
	tag   model.Num // that picks it
	bytes []byte    // the same outside a bits block, unless it comes from elsewhere
}

// fork is the ways of a value, and how to take one of them given the operations of each.
type fork struct {
	tag  model.Type // of the number, or nil if that comes from elsewhere
	ways []way
	take func(bodies [][]Op, at Expr) []Op
}

func (f fork) run(at Expr, body func(way) []Op) []Op {
	bodies := make([][]Op, len(f.ways))
	for i, way := range f.ways {
		bodies[i] = body(way)
	}
	return f.take(bodies, at)
}

// forkStep returns a fork as a choice in a bits block.
func forkStep[Cell, P any](f fork, steps func(way) []step[Cell, P], at func(P) Expr) step[Cell, P] {
	choice, ways := &model.Choice{}, map[*model.Arm]way{}
	for _, way := range f.ways {
		arm := &model.Arm{}
		choice.Arms, ways[arm] = append(choice.Arms, arm), way
	}
	return step[Cell, P]{
		choice: choice, arm: func(arm *model.Arm) []step[Cell, P] { return steps(ways[arm]) },
		choose: func(p P, arms map[*model.Arm][]Op) []Op {
			var bodies [][]Op
			for _, arm := range choice.Arms {
				bodies = append(bodies, arms[arm])
			}
			return f.take(bodies, at(p))
		},
	}
}

func (s scope) nullableWays(t *model.Nullable, value Expr) []way {
	return []way{{s, t.Elem, value, model.Uint(1), []byte{1}}, {scope: s, bytes: []byte{0}}}
}

func (s scope) unionFork(t *model.Union) (f fork) {
	if t.From == nil {
		f.tag = t.Tag
	}
	for _, c := range t.Cases {
		own, holds := s.at(c.Struct.Record.Name), t.StructOf(c)
		one := way{scope: own, holds: holds, value: own.local("", TypeOf(holds)), tag: c.Tag}
		if t.From == nil {
			one.bytes = c.Bytes
		}
		f.ways = append(f.ways, one)
	}
	return f
}

// forkToRead returns the fork of a target that a decoder fills, and the variable for its number.
func (s scope) forkToRead(t model.Type, target Expr) (fork, *Var) {
	union, isUnion := t.(*model.Union)
	if !isUnion {
		nullable := t.(*model.Nullable)
		there, value := s.local("isThere", Bool), s.local("value", TypeOf(nullable.Elem))
		return fork{nullable.Flag, s.nullableWays(nullable, value), func(bodies [][]Op, at Expr) []Op {
			return when(there, do(&Make{Var: value, Target: target, Site: s.site(at), Body: bodies[0]}), append(bodies[1], &Clear{Target: target})...)
		}}, there
	}
	f, tag := s.unionFork(union), (*Var)(nil)
	if f.tag != nil {
		tag = s.local("tag", TypeOf(f.tag))
	} else {
		tag = s.local("tag", s.own(union.From).Type())
	}
	f.take = func(bodies [][]Op, at Expr) (ops []Op) {
		var unknown Problem = Complaint{union.Name + " has no case for the tag ", tag, ""}
		if union.From != nil {
			ops = append(s.refuseFault(union.From, at), &Let{tag, s.own(union.From)})
			if model.IsSecret(union.From) {
				unknown = Bad{union.Name + " has no case for the tag that a secret gives"}
			}
		}
		op := &If{Subject: tag, Else: do(&Refuse{Problem: unknown, Site: s.site(at)})}
		for i, way := range f.ways {
			if value := s.number(&model.Literal{Value: way.tag}, tag.Of); tag.Of.Scalar.Range().Has(way.tag) {
				body := do(&Make{Var: way.value.(*Var), Target: target, Site: s.site(at), Body: bodies[i]})
				op.Cases = append(op.Cases, Case{When: Binary{"==", tag, value}, Values: []Expr{value}, Body: body})
			}
		}
		return append(ops, op)
	}
	return f, tag
}

func (r reader) fork(t model.Type, target Expr) []Op {
	f, tag := r.forkToRead(t, target)
	ops, at := []Op(nil), Expr(Here{})
	if form := model.NumberForm(f.tag); form != nil {
		if at = here(-form.Size().Min); r.forgives() || !form.Size().Fixed() {
			at, ops = r.mark("at")
		}
		ops = append(ops, declaring([]*Var{tag}, r.value(f.tag, tag))...)
	}
	return append(ops, f.run(at, func(way way) []Op {
		if way.holds == nil {
			return nil
		}
		return r.with(way.scope).value(way.holds, way.value)
	})...)
}

func (r reader) forkSteps(t model.Type, target Expr) []inStep {
	f, tag := r.forkToRead(t, target)
	var steps []inStep
	at := (*bitInput).here
	if f.tag != nil {
		number := r.valueSteps(f.tag, tag)[0]
		number.cell.declare = func() []Op { return declarations([]*Var{tag}) }
		steps, at = r.afterPrefix(number)
	}
	return append(steps, forkStep(f, func(way way) []inStep {
		if way.holds == nil {
			return nil
		}
		return r.with(way.scope).valueSteps(way.holds, way.value)
	}, at))
}

// forkOfValue returns the fork of a value that is there. For a union that has none of its cases, it runs otherwise.
func (s scope) forkOfValue(t model.Type, value Expr, otherwise ...Op) fork {
	union, isUnion := t.(*model.Union)
	if !isUnion {
		nullable := t.(*model.Nullable)
		return fork{nullable.Flag, s.nullableWays(nullable, Inside{value}), func(bodies [][]Op, _ Expr) []Op {
			return when(apply(IsSet, Bool, value), bodies[0], bodies[1]...)
		}}
	}
	f := s.unionFork(union)
	f.take = func(bodies [][]Op, _ Expr) []Op {
		op := &Match{Subject: value, Else: otherwise}
		for i, way := range f.ways {
			op.Cases = append(op.Cases, MatchCase{way.value.(*Var), bodies[i]})
		}
		return do(op)
	}
	return f
}

// forkToWrite is forkOfValue with an encoder's checks.
func (w writer) forkToWrite(t model.Type, value Expr) fork {
	union, isUnion := t.(*model.Union)
	if !isUnion {
		return w.forkOfValue(t, value)
	}
	f := w.forkOfValue(t, value, &Refuse{Problem: Bad{union.Unset()}, Site: w.site(nil)})
	if match := f.take; union.From != nil {
		tag := w.local("tag", w.own(union.From).Type())
		f.take = func(bodies [][]Op, _ Expr) []Op {
			for i, c := range union.Cases {
				isOther := outside(tag, tag.Of.Scalar.Range(), model.Range{Min: c.Tag, Max: c.Tag})
				bodies[i] = append(w.refuse(isOther, Bad{union.WrongTag(c)}, nil), bodies[i]...)
			}
			return slices.Concat(w.refuseFault(union.From, nil), do(&Let{tag, w.own(union.From)}), match(bodies, nil))
		}
	}
	return f
}

func (w writer) fork(t model.Type, value Expr) []Op {
	return w.forkToWrite(t, value).run(nil, func(way way) []Op {
		ops := putConstant(way.bytes)
		if way.holds == nil {
			return ops
		}
		return append(ops, w.with(way.scope).value(way.holds, way.value)...)
	})
}

func (w writer) forkStep(t model.Type, value Expr) outStep {
	f := w.forkToWrite(t, value)
	return forkStep(f, func(way way) (steps []outStep) {
		if form := model.NumberForm(f.tag); form != nil {
			number := way.tag
			if tag, ok := f.tag.(*model.Int); ok {
				number = number.Plus(tag.Offset)
			}
			steps = append(steps, constantBits(form, model.BitsOf(form, number.Bits())))
		}
		if way.holds == nil {
			return steps
		}
		return append(steps, w.with(way.scope).valueSteps(way.holds, way.value)...)
	}, func(*bitOutput) Expr { return nil })
}

func (m measurer) fork(t model.Type, value Expr) sum {
	return sum{ops: m.forkOfValue(t, value).run(nil, func(way way) []Op {
		size, own := sum{constant: len(way.bytes)}, m
		if own.scope = way.scope; way.holds != nil {
			size.add(own.value(way.holds, way.value))
		}
		return append(size.addTo(m.into), m.leaveIfTooDeep(way.holds)...)
	})}
}

func (m measurer) forkInBits(t model.Type, value Expr) (ops []Op) {
	f := m.forkOfValue(t, value)
	if form := model.NumberForm(f.tag); form != nil {
		ops = grow(m.into, length(model.Width(form)))
	}
	return append(ops, f.run(nil, func(way way) []Op {
		if way.holds == nil {
			return nil
		}
		if bits, isFixed := fixedBits(way.holds); isFixed {
			return grow(m.into, length(bits))
		}
		own := m
		own.scope = way.scope
		return append(own.valueInBits(way.holds, way.value), m.leaveIfTooDeep(way.holds)...)
	})...)
}

// leaveIfTooDeep follows the measuring of a value that may be the next level of a tree.
func (m measurer) leaveIfTooDeep(t model.Type) []Op {
	deepens := false
	model.Held(t, func(r *model.Record) { deepens = deepens || m.depth != nil && m.record.Deepens(r) })
	return onlyIf(deepens, when(with(m.into, "<", 0), do(&Return{length(tooDeepSize)})))
}
