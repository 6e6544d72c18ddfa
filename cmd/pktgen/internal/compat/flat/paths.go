package flat

import "github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"

// Reach returns the paths that get to each step of one program, and to its end.
func Reach(l *logic.Solver, p *Program, paths logic.Set) []logic.Set {
	at := make([]logic.Set, len(p.Steps)+1)
	at[0] = paths
	for i, s := range p.Steps {
		next := at[i]
		switch {
		case next == logic.Never || s.Kind == Refuse:
			continue
		case s.Kind == Jump:
			next, at[s.Target] = logic.Never, l.Or(at[s.Target], next)
		case s.Kind == Optional:
			at[s.Target] = l.Or(at[s.Target], next)
		case s.Kind == Test:
			var rest logic.Set
			next, rest = l.Split(s.Guard.Arm.When, s.Guard.Scope, next)
			at[s.Target] = l.Or(at[s.Target], rest)
		}
		at[i+1] = l.Or(at[i+1], next)
	}
	return at
}

// Under returns the paths that take a branch and those around it.
func Under(l *logic.Solver, g *Guard, paths logic.Set) logic.Set {
	for _, g := range g.Chain() {
		for _, arm := range g.Choice.Arms {
			if arm == g.Arm {
				paths, _ = l.Split(arm.When, g.Scope, paths)
				break
			}
			if g.Choice.Selector == nil || g.Arm == nil || g.Arm.When == nil { // else the cases exclude each other
				_, paths = l.Split(arm.When, g.Scope, paths)
			}
		}
	}
	return paths
}

// Tests returns the conditions of a program, in order, without those of its lists' items.
func (p *Program) Tests() (tests []logic.Test) {
	for _, s := range p.Steps {
		if s.Is(Test) {
			tests = append(tests, logic.Test{Cond: s.Guard.Arm.When, Scope: s.Guard.Scope})
		}
	}
	return tests
}
