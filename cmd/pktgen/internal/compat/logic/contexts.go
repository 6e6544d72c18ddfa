package logic

import "github.com/pktgen/pktgen/internal/model"

// AddContext gives a context a variable of its own.
func (l *Solver) AddContext(v *model.ContextVar) {
	l.Contexts[v] = &Variable{Values: v.Natural()}
	l.wordOf(l.Contexts[v])
	l.contextLevels = l.levels
}

// ContextsOf returns the contexts that lead along any of the paths.
func (l *Solver) ContextsOf(paths Set) Set {
	done := map[Set]Set{Never: Never, Always: Always}
	var project func(Set) Set
	project = func(s Set) Set {
		if _, ok := done[s]; !ok {
			done[s] = Always
			if n := l.nodes[s]; n.level <= l.contextLevels {
				done[s] = l.intern(node{n.level, project(n.low), project(n.high)})
			}
		}
		return done[s]
	}
	return project(paths)
}

// Renumber says that a new context is its old self under other numbers. Programs set it
// by the names of an enum, so from now on it has only the old values that are listed.
func (l *Solver) Renumber(new *model.ContextVar, oldAndNew [][2]model.Num) {
	shared := l.Contexts[new]
	shared.domain = Never
	for _, pair := range oldAndNew {
		shared.domain = l.Or(shared.domain, l.equals(*shared.word, constant(pair[0])))
	}
	l.numberings[new], l.renumberings[new] = oldAndNew, l.renumbered(*shared.word, oldAndNew)
}

func (l *Solver) renumbered(old word, oldAndNew [][2]model.Num) (w word) {
	for _, pair := range oldAndNew {
		here := l.equals(old, constant(pair[0]))
		for i, bit := range constant(pair[1]) {
			w[i] = l.Or(w[i], l.And(here, bit))
		}
	}
	return w
}

func (l *Solver) context(v *model.ContextVar) word {
	if w, ok := l.renumberings[v]; ok {
		return w
	}
	return *l.Contexts[v].word
}

// ContextIs returns where a context lies in a range, in the numbers of its own schema.
func (l *Solver) ContextIs(v *model.ContextVar, r model.Range) Set {
	return l.And(l.Contexts[v].domain, l.between(l.context(v), r))
}
