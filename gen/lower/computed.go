package lower

import (
	"maps"

	"github.com/pktgen/pktgen/internal/model"
)

// A computed field is a variable of the function, which is zero until the field is read or written.

// withComputed returns a scope that has a variable for each computed field of a record.
func (s scope) withComputed(r *model.Record) (scope, []*Var) {
	if len(r.Computed) == 0 {
		return s, nil
	}
	captures, vars := map[*model.Member]Expr{}, make([]*Var, len(r.Computed))
	maps.Copy(captures, s.captures)
	for i, m := range r.Computed {
		vars[i] = &Var{Field: m.Name, Of: TypeOf(m.Type)}
		if m.Name == "_" {
			vars[i].Field = "unnamed"
		}
		captures[m] = vars[i]
	}
	s.captures = captures
	return s, vars
}

// declaring returns some operations with the declarations of variables that they set. One that is
// set on every path before anything else looks at it is declared there, and any other beforehand.
func declaring(vars []*Var, ops []Op) []Op {
	if len(vars) == 0 {
		return ops
	}
	open, declared := map[*Var]bool{}, map[*Var]bool{}
	for _, v := range vars {
		open[v] = true
	}
	var visit func(ops []Op, isSure bool)
	visit = func(ops []Op, isSure bool) {
		for i, op := range ops {
			exprs, blocks := op.parts()
			if set, ok := op.(*Set); ok {
				if v, ok := set.Target.(*Var); ok && open[v] && isSure {
					ops[i], declared[v] = &Let{v, set.Value}, true
				}
			}
			delete(open, Assigned(op))
			for _, x := range exprs {
				walkExpr(x, func(x Expr) {
					v, _ := x.(*Var)
					delete(open, v)
				})
			}
			for _, block := range blocks {
				visit(*block, isSure && (is[*Run](op) || is[*Varint](op)))
			}
		}
	}
	visit(ops, true)
	var lets []Op
	for _, v := range vars {
		if !declared[v] {
			lets = append(lets, &Let{Var: v})
		}
	}
	return append(lets, ops...)
}

func declarations(vars []*Var) []Op { return declaring(vars, nil) }

// compute gives a computed member the value that an encoder writes, and refuses one that its type t cannot hold.
// It has nothing to do for any other member, whose is is nil.
func (s scope) compute(m *model.Member, t model.Type, is model.Operand) []Op {
	if is == nil {
		return nil
	}
	held, target := model.Holdable(t), s.member(m)
	checks, value := s.worked(is, target.Type(), held, "`"+is.String()+"` is ", ", which is outside "+held.String(), nil)
	return append(checks, &Set{target, value})
}

// computeAll gives the computed fields among some items their values, with no check and no bytes.
func (s scope) computeAll(items []model.Item) (ops []Op) {
	set := func(m *model.Member, is model.Operand) {
		if is != nil {
			ops = append(ops, &Set{s.member(m), s.number(is, s.member(m).Type())})
		}
	}
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			set(item.Member, item.Is)
		case *model.Split:
			for _, part := range item.Parts {
				set(part.Member, part.Is)
			}
		case *model.Choice:
			op := s.branch(item, nil, func(arm *model.Arm) []Op { return s.computeAll(arm.Items) })
			if item.Refuses {
				op.Else = nil
			}
			ops = append(ops, onlyIf(!isIdle(op, nil), do(op))...)
		case *model.Sized:
			ops = append(ops, s.computeAll(item.Items)...)
		case *model.Zlib:
			ops = append(ops, s.computeAll(item.Items)...)
		case *model.Bits:
			ops = append(ops, s.computeAll(item.Items)...)
		case *model.Const, *model.Pad, *model.Count, *model.Tail:
		}
	}
	return ops
}

// Reading lowers a record's conditions for code that has its value and no bytes.
type Reading struct {
	scope
	Captures []*Var // a parameter for each of the record's
	computed []*Var
}

// NewReading returns the Reading of a record.
func NewReading(r *model.Record) *Reading {
	reading := &Reading{scope: scope{record: r, self: Self{r}}}
	reading.scope, reading.Captures = reading.withCaptures()
	reading.scope, reading.computed = reading.withComputed(r)
	return reading
}

// Condition lowers one of the record's conditions.
func (r *Reading) Condition(c model.Cond) Expr { return r.condition(c) }

// Member returns one of the record's members, computed fields or captures.
func (r *Reading) Member(m *model.Member) Expr { return r.member(m) }

// Prelude returns the [Let], [Set] and [If] operations that work out the computed fields which some expressions read.
func (r *Reading) Prelude(read []Expr) []Op {
	f := &Func{Body: declaring(r.computed, r.computeAll(r.record.Items))}
	for _, x := range read {
		f.Body = append(f.Body, &Return{x})
	}
	dropUnused(f)
	return f.Body[:len(f.Body)-len(read)]
}
