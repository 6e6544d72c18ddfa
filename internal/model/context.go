package model

import (
	"cmp"
	"maps"
	"slices"
)

// ContextVar is a value that both sides know without sending it, such as the client's version.
type ContextVar struct {
	Decl
	Index   int  // in Schema.Context and in a Context
	Type    Type // *Int (no flags) or *Bool; nil for a version
	Default Num
	Limits  *Range // its min and max, or nil if it may be all that its type holds
}

// IsVersion reports whether the variable's values are packed Versions.
func (v *ContextVar) IsVersion() bool { return v.Type == nil }

// Range returns the values that the schema serves. Nothing is encoded or decoded outside them.
func (v *ContextVar) Range() Range {
	if v.Limits != nil {
		return *v.Limits
	}
	return v.Natural()
}

// Natural returns the values of the variable's type.
func (v *ContextVar) Natural() Range {
	if v.IsVersion() {
		return U64.Range()
	}
	if t, ok := v.Type.(*Int); ok {
		return t.Member.Range()
	}
	return Range{Max: Uint(1)}
}

// Literal returns a value as a literal of the variable's type.
func (v *ContextVar) Literal(value Num) *Literal {
	literal := &Literal{Value: value, Version: v.IsVersion()}
	if t, ok := v.Type.(*Int); ok {
		literal.Enum = t.Enum
	}
	return literal
}

// Spell writes a value of the variable as a schema does.
func (v *ContextVar) Spell(value Num) string {
	if _, ok := v.Type.(*Bool); ok {
		return [...]string{"false", "true"}[value.Bits()]
	}
	return v.Literal(value).String()
}

// SpellRange says which values the schema serves.
func (v *ContextVar) SpellRange() string {
	served, natural := v.Range(), v.Natural()
	switch {
	case served == natural:
		return "any value"
	case served.Min == served.Max:
		return "only " + v.Spell(served.Min)
	case served.Max == natural.Max:
		return v.Spell(served.Min) + " and above"
	case served.Min == natural.Min:
		return "up to " + v.Spell(served.Max)
	}
	return v.Spell(served.Min) + " to " + v.Spell(served.Max)
}

// Outside returns the condition that the variable has a value which the schema does not serve, or nil if it cannot.
func (v *ContextVar) Outside() Cond {
	served, natural := v.Range(), v.Natural()
	below := &Compare{Op: Less, X: &ContextRef{v}, Y: v.Literal(served.Min)}
	above := &Compare{Op: Greater, X: &ContextRef{v}, Y: v.Literal(served.Max)}
	switch {
	case served == natural:
		return nil
	case served.Min == natural.Min:
		return above
	case served.Max == natural.Max:
		return below
	}
	return &Or{below, above}
}

// Unserved is what every target says after a value that is outside the variable's limits.
func (v *ContextVar) Unserved() string {
	return "the schema serves " + v.SpellRange() + ": use such a value, or change the min or max of the context " + v.Name
}

// Unsettable is what every target says after a value that a packet would give the variable, and that is outside its range.
func (v *ContextVar) Unsettable() string { return ", which is outside " + v.Range().String() }

// LimitedContexts returns the variables that have limits.
func (s *Schema) LimitedContexts() []*ContextVar {
	return slices.DeleteFunc(slices.Clone(s.Context), func(v *ContextVar) bool { return v.Limits == nil })
}

// Context has a value for each of a schema's context variables.
type Context []Num

// DefaultContext returns a new context of the defaults. It is never nil.
func (s *Schema) DefaultContext() Context {
	context := make(Context, len(s.Context))
	for i, v := range s.Context {
		context[i] = v.Default
	}
	return context
}

// Breaks holds, for each context variable that matters, the values at which a layout may change from the value before.
type Breaks map[*ContextVar][]Num

// AddCond adds the values at which c may change.
func (b Breaks) AddCond(c Cond) {
	b.addTests(c)
	InspectCond(c, func(Operand) {}, b.addTests)
}

// AddFormula adds the values at which the conditions inside x may change. A context that x computes with gets no value.
func (b Breaks) AddFormula(x Operand) {
	Inspect(x, func(x Operand) {
		if ref, ok := x.(*ContextRef); ok {
			b.add(ref.Var)
		}
	}, b.addTests)
}

func (b Breaks) addTests(c Cond) {
	Tests(c, func(test Cond) {
		v := testedContext(test)
		if v == nil {
			return
		}
		switch test := test.(type) {
		case *Truth:
			b.add(v, Uint(1))
		case *Compare:
			b.addComparison(v, test.Op, test.Y.(*Literal).Value)
		case *Not, *And, *Or: // these are no tests
		}
	})
}

func (b Breaks) addComparison(v *ContextVar, op CompareOp, value Num) {
	if op != Greater && op != LessEqual {
		b.add(v, value)
	}
	if op != Less && op != GreaterEqual && value != v.Natural().Max {
		b.add(v, value.Plus(1))
	}
	b.add(v)
}

// Merge adds all of other.
func (b Breaks) Merge(other Breaks) {
	for v, values := range other {
		b.add(v, values...)
	}
}

func (b Breaks) add(v *ContextVar, values ...Num) {
	sorted := b[v]
	for _, value := range values {
		if i, found := slices.BinarySearchFunc(sorted, value, Num.Cmp); !found && value != v.Natural().Min {
			sorted = slices.Insert(sorted, i, value)
		}
	}
	b[v] = sorted
}

// Region is a set of contexts that share a layout.
type Region struct {
	Sample Context // one of them: the defaults, as far as the region allows
	Bounds []Bound // in the order of the variables; one that is not listed may have any value
}

// Bound is the values that one variable has in a region.
type Bound struct {
	Var *ContextVar
	Range
}

// Regions cuts the contexts that the schema serves at the breaks. There is at least one region, and they are in ascending order.
func (b Breaks) Regions(defaults Context) []Region {
	regions := []Region{{Sample: defaults}}
	byIndex := func(x, y *ContextVar) int { return cmp.Compare(x.Index, y.Index) }
	for _, v := range slices.SortedFunc(maps.Keys(b), byIndex) {
		cuts := slices.DeleteFunc(slices.Clone(b[v]), func(n Num) bool { return !v.Range().Has(n) || n == v.Range().Min })
		if len(cuts) == 0 {
			continue
		}
		var finer []Region
		for _, region := range regions {
			rest := v.Range()
			for _, value := range cuts {
				finer = append(finer, region.within(Bound{v, Range{rest.Min, value.Plus(-1)}}))
				rest.Min = value
			}
			finer = append(finer, region.within(Bound{v, rest}))
		}
		regions = finer
	}
	return regions
}

func (r Region) within(bound Bound) Region {
	sample := slices.Clone(r.Sample)
	if !bound.Has(sample[bound.Var.Index]) {
		sample[bound.Var.Index] = bound.Min
	}
	return Region{sample, append(slices.Clone(r.Bounds), bound)}
}

// Cond returns the condition that holds in the region and nowhere else, or nil if it is all contexts.
func (r Region) Cond() Cond {
	var all Cond
	and := func(c Cond) {
		if all != nil {
			c = &And{all, c}
		}
		all = c
	}
	for _, bound := range r.Bounds {
		v, ref := bound.Var, &ContextRef{bound.Var}
		if _, isBool := v.Type.(*Bool); isBool {
			if bound.Min.IsZero() {
				and(&Not{&Truth{ref}})
			} else {
				and(&Truth{ref})
			}
			continue
		}
		if bound.Min == bound.Max && !v.IsVersion() {
			and(&Compare{Op: Equal, X: ref, Y: v.Literal(bound.Min)})
			continue
		}
		if bound.Min != v.Range().Min {
			and(&Compare{Op: GreaterEqual, X: ref, Y: v.Literal(bound.Min)})
		}
		if bound.Max != v.Range().Max {
			and(&Compare{Op: Less, X: ref, Y: v.Literal(bound.Max.Plus(1))})
		}
	}
	return all
}

// ContextOf returns the context that a protocol, which is this schema or one of its imports, declares under a name.
// It returns nil if there is none, or if this schema does not read it.
func (s *Schema) ContextOf(protocol, name string) *ContextVar {
	all := cmp.Or(s.WithImports, s).Context
	i := slices.IndexFunc(all, func(v *ContextVar) bool {
		declares := func(d Decl) bool { return d.Name == protocol && d.Pos.File == v.Pos.File }
		return v.Name == ContextAlias(protocol, name) && slices.ContainsFunc(s.Imports, declares)
	})
	if i < 0 {
		i = slices.Index(Names(all), name)
	}
	if i < 0 || i >= len(s.Context) {
		return nil
	}
	return all[i]
}

// ContextAlias names an imported context whose own name the importer has used for another.
func ContextAlias(protocol, name string) string { return protocol + "_" + name }
