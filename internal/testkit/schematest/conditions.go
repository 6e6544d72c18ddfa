package schematest

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// variable is something that a condition can read. It is a bool unless it is an integer or a version, or has measures.
type variable struct {
	name    string
	owner   *record // nil for a context
	integer *integer
	values  model.Range
	version bool
	decl    *node // its type, if it has only one

	measures   []model.Function // of a list, text or bytes, which only formulas read
	computed   bool
	isSentinel bool
}

// root returns the field that the variable is, or is inside.
func (v variable) root() string {
	root, _, _ := strings.Cut(v.name, ".")
	return root
}

var (
	versions    = []string{"5.0.0a", "6", "6.0.1.7", "7.0", "7.0.61.0", "7.10.0", "65535.0.0.65535"}
	comparisons = []string{"==", "==", "!=", "<", "<=", ">", ">="}
)

var beyondLimits = regexp.MustCompile(`holds in no context|and this never is`)

// limitContexts gives some contexts a min or a max near where a layout changes, if every packet then still exists and can set it.
func (g *generator) limitContexts(s *model.Schema, seed uint64) {
	random, breaks := rand.New(rand.NewPCG(seed, 7)), model.Breaks{}
	for _, p := range s.Packets {
		breaks.Merge(p.Breaks)
	}
	for i, v := range s.Context {
		if _, isBool := v.Type.(*model.Bool); isBool || random.IntN(3) == 0 {
			continue
		}
		values := []model.Num{v.Default}
		for _, cut := range breaks[v] {
			values = append(values, cut, cut.Plus(-1))
		}
		slices.SortFunc(values, model.Num.Cmp)
		at, decl := slices.Index(values, v.Default), g.context[i].decl
		unlimited, spell := *decl, func(n model.Num) *node { return word(n.String()) }
		if v.IsVersion() {
			spell = func(n model.Num) *node { return word(v.Spell(n)) }
		}
		ends := random.IntN(4)
		if ends != 0 {
			decl.set("min", spell(values[random.IntN(at+1)]))
		}
		if ends != 1 {
			decl.set("max", spell(values[at+random.IntN(len(values)-at)]))
		}
		var diags diag.List
		if check.Schema("random.yaml", g.yaml(), &diags) == nil && beyondLimits.MatchString(diags.Err().Error()) {
			*decl = unlimited
		}
	}
}

func (g *generator) declareContext() {
	context, taken := table(), nameSet{}
	for range g.between(0, 3) {
		v := variable{name: g.name(taken)}
		var n *node
		switch t := g.integer(); {
		case g.oneIn(2):
			v.version, n = true, typed("version").set("default", word(pick(g, versions)))
		case t.enum != nil && t.enum.flags || g.oneIn(4):
			n = typed("bool").set("default", wordf("%t", g.oneIn(2)))
		default:
			v.integer, v.values = &t, t.Range()
			n = typed(t.name()).set("default", word(g.literal(t, g.valueOf(t, v.values))))
		}
		v.decl = n
		context.set(v.name, g.documented(n))
		g.context = append(g.context, v)
	}
	if len(g.context) > 0 {
		g.root.set("context", context)
	}
}

// readable returns what a plain condition here can name.
func (g *generator) readable(s *scope) []variable {
	return slices.DeleteFunc(g.inScope(s), func(v variable) bool { return v.measures != nil })
}

// inScope returns what a formula here can name: nothing that an inner record hides.
func (g *generator) inScope(s *scope) []variable {
	return slices.DeleteFunc(slices.Concat(g.context, s.visible), func(v variable) bool {
		return !nameable(v.root()) || s.record.declarer(v.root()) != v.owner || v.owner == nil && g.contextSpent || !s.mayRead(v)
	})
}

// isDeclared reports whether a field or a context hides the constant of that name.
func (g *generator) isDeclared(s *scope, name string) bool {
	return s.record.declarer(name) != nil || slices.ContainsFunc(g.context, func(v variable) bool { return v.name == name })
}

// condition joins up to four tests. It reads a variable once in each way at most, as check refuses a test that repeats or contradicts another.
func (g *generator) condition(s *scope) string {
	type read struct{ name, operator string }
	var tests []string
	seen := map[read]bool{}
	for range pick(g, []int{1, 1, 2, 2, 3, 4}) {
		v := pick(g, g.readable(s))
		test := g.test(s, v)
		if r := (read{v.name, plainOperator(test, v)}); !seen[r] {
			tests, seen[r] = append(tests, test), true
		}
	}
	return g.join(tests)
}

// plainOperator returns <, > or ==: what a test does to v, if it is turned round or negated as needed.
func plainOperator(test string, v variable) string {
	less := strings.Contains(test, " < ") || strings.Contains(test, " >= ")
	switch {
	case !strings.ContainsAny(test, "<>"):
		return "=="
	case less == strings.HasPrefix(test, v.name+" "):
		return "<"
	}
	return ">"
}

func (g *generator) join(tests []string) string {
	text := tests[0]
	if len(tests) > 1 {
		cut := g.between(1, len(tests)-1)
		text = g.join(tests[:cut]) + pick(g, []string{" and ", " or "}) + g.join(tests[cut:])
	}
	if g.oneIn(3) {
		text = "(" + text + ")"
	}
	if g.oneIn(6) {
		text = "not " + text
	}
	return text
}

func (g *generator) test(s *scope, v variable) string {
	other, op := pick(g, g.readable(s)), " "+pick(g, comparisons)+" "
	if v.integer == nil && !v.version {
		if g.oneIn(6) && !g.isDeclared(s, "true") && !g.isDeclared(s, "false") {
			return v.name + pick(g, []string{" == true", " != true", " == false"})
		}
		return v.name
	}
	value := g.constantFor(s, v)
	switch choice := g.rand.IntN(8); {
	case choice == 0:
		return value + op + v.name
	case v.owner == nil:
	case choice == 1:
		return v.name
	case choice < 4 && other.name != v.name && other.owner != nil && other.integer != nil && haveCommonType(*v.integer, *other.integer):
		if *v.integer == *other.integer && g.oneIn(2) {
			return v.name + " & " + other.name
		}
		return v.name + op + other.name
	case v.integer.enum != nil && !v.integer.enum.flags:
	case choice == 4:
		return v.name + " & " + value + op + g.constantFor(s, v)
	case choice == 5 || v.integer.enum != nil:
		return v.name + " & " + value
	}
	return v.name + op + value
}

// haveCommonType reports whether one type in code holds the values of both.
func haveCommonType(a, b integer) bool {
	return a.enum == b.enum && (a.Signed == b.Signed || a.Scalar != model.U64 && b.Scalar != model.U64)
}

func (g *generator) constantFor(s *scope, v variable) string {
	if v.owner == nil {
		g.contextTests++
	}
	if v.version {
		return pick(g, versions)
	}
	text := g.literal(*v.integer, g.valueOf(*v.integer, v.values))
	if e := v.integer.enum; e != nil && slices.ContainsFunc(e.members, func(m enumMember) bool { return m.name == text }) {
		if g.isDeclared(s, text) || g.oneIn(4) {
			return e.name + "." + text
		}
	}
	return text
}

// states returns two conditions on the context of which exactly one holds, or none if there is nothing to read.
func (g *generator) states() []string {
	s := &scope{record: newRecord(nil)}
	g.contextSpent = g.contextTests > 14
	if len(g.readable(s)) == 0 {
		return nil
	}
	v := pick(g, g.readable(s))
	pair := []string{v.name, "not " + v.name}
	if v.version {
		value := g.constantFor(s, v)
		pair = []string{v.name + " < " + value, v.name + " >= " + value}
	} else if v.integer != nil {
		value := g.constantFor(s, v)
		pair = []string{v.name + " == " + value, v.name + " != " + value}
	}
	if g.oneIn(2) {
		slices.Reverse(pair)
	}
	return pair
}

// caseKeys returns the keys of a switch on v, no value twice.
func (g *generator) caseKeys(v variable) []string {
	var values []string
	switch {
	case v.version:
		values = slices.Clone(versions[g.rand.IntN(4):][:3])
	case v.integer == nil:
		values = []string{"true", "false"}[:g.between(1, 2)]
	default:
		seen := map[model.Num]bool{}
		for range g.between(1, 4) {
			if n := g.valueOf(*v.integer, v.values); !seen[n] {
				seen[n] = true
				values = append(values, g.literal(*v.integer, n))
			}
		}
	}
	if v.owner == nil {
		g.contextTests += len(values)
	}
	if len(values) > 2 || len(values) == 2 && g.oneIn(3) {
		return append(values[2:], strings.Join(values[:2], ", "))
	}
	return values
}

// choice returns an if or a switch. Each arm that sends anything pays the count that is owed.
func (g *generator) choice(s *scope, last bool, owed *count) (*node, shape) {
	if s.changeable && s.reads == readsAny {
		s.reads = readingOf(pick(g, g.readable(s)))
		defer func() { s.reads = readsAny }()
	}
	var n *node
	var labels []string
	var arms *node // the mapping that holds them
	// What a formula gives may never be what an arm asks for, so such a choice does not refuse all else.
	isSure := !slices.ContainsFunc(g.readable(s), func(v variable) bool { return v.computed })
	switch kind, hasFormulas := g.rand.IntN(8), g.formulas(s) != nil; {
	case kind < 2 && hasFormulas:
		n, isSure = options("if", word(quoteIfNeeded(g.formulaCondition(s)))), false
		arms, labels = n, []string{"then"}
	case kind == 2 && hasFormulas:
		n, labels = g.formulaSwitch(s)
		arms, isSure = n.get("cases"), false
	case kind < 6:
		n = options("if", word(quoteIfNeeded(g.condition(s))))
		arms, labels = n, []string{"then"}
	default:
		v := pick(g, g.readable(s))
		arms, labels = table(), g.caseKeys(v)
		n = options("switch", word(v.name)).set("cases", arms)
	}

	var shared *sharedField
	if g.oneIn(2) {
		shared = &sharedField{name: g.fieldName(s), form: g.form(s, 1)}
		if s.changeable {
			shared.form = always(shared.form(s))
		}
	}
	var shapes []shape
	arm := func() *node {
		items, shape := g.arm(s, last, owed, shared)
		shapes = append(shapes, shape)
		return items
	}
	for _, label := range labels {
		arms.set(label, arm())
	}
	switch ending := g.rand.IntN(6); {
	case ending < 3 || !isSure && (ending == 3 || owed != nil):
		n.set("else", arm())
	case ending == 3 || owed != nil:
		if n.has("if") {
			n.set("else", word("error"))
		}
	default:
		if !n.has("if") {
			n.set("else", sequence())
		}
		shapes = append(shapes, shape{})
	}
	if shared != nil && shared.uses == len(shapes) && shared.variable != nil {
		s.see(*shared.variable)
	}
	return g.documented(n), either(shapes)
}

// sharedField is a member that several arms carry, each in its own way.
type sharedField struct {
	name     string
	form     form
	uses     int
	variable *variable
}

func (g *generator) arm(outer *scope, last bool, owed *count, shared *sharedField) (*node, shape) {
	s := outer.inner(last && outer.bounded)
	var first []*node
	var size shape
	if shared != nil && !g.oneIn(4) {
		w := shared.form(s)
		shared.uses++
		if w.variable != nil {
			w.variable.name, shared.variable = shared.name, w.variable
			s.see(*w.variable)
		}
		first, size = []*node{field(shared.name, g.documented(w.node))}, w.shape
	}
	rest, restSize := g.block(s, g.between(1-len(first), 2), owed)
	return sequence(append(first, rest.items...)...), size.plus(restSize)
}

// quoteIfNeeded quotes a condition that YAML would read as something else.
func quoteIfNeeded(condition string) string {
	if strings.HasPrefix(condition, "-") {
		return strconv.Quote(condition)
	}
	return condition
}
