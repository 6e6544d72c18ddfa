package schematest

import (
	"regexp"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// formulaMaker builds formulas as the model has them, which tells their ranges and spells them. So that a packet
// keeps some valid value, each has a result when every field holds its witness: the number nearest to 1 that it may.
type formulaMaker struct {
	*generator
	fields    []variable
	contexts  []variable
	inBranch  bool // it picks a layout, and so only compares contexts with constants
	forU64    bool
	mayLack   bool // the fields may be absent, so it must also have a result for zeros
	witnesses map[*model.Member]model.Num
	doubtful  map[*model.Member]bool // it may have to be zero instead
	read      []variable
}

var operators = []model.ArithmeticOp{
	model.Add, model.Subtract, model.Multiply, model.Divide, model.Remainder, model.BitAnd, model.BitOr, model.BitXor, model.ShiftLeft, model.ShiftRight,
}

// formulas returns a maker for a place, or nil if no formula may stand there or there is no field to read.
func (g *generator) formulas(s *scope) *formulaMaker {
	if s.changeable {
		return nil
	}
	return g.formulasOver(g.inScope(s))
}

func (g *generator) formulasOver(variables []variable) *formulaMaker {
	m := &formulaMaker{generator: g, witnesses: map[*model.Member]model.Num{}, doubtful: map[*model.Member]bool{}}
	for _, v := range variables {
		switch {
		case !nameable(v.root()) || g.isEnumMember(v.name):
		case v.owner == nil:
			m.contexts = append(m.contexts, v)
		default:
			m.fields = append(m.fields, v)
		}
	}
	if len(m.fields) == 0 {
		return nil
	}
	return m
}

// isEnumMember reports whether a name may be taken for a constant beside some enum.
func (g *generator) isEnumMember(name string) bool {
	return slices.ContainsFunc(slices.Concat(g.enums, g.closed, g.odd), func(e *enum) bool {
		return slices.ContainsFunc(e.members, func(m enumMember) bool { return m.name == name })
	})
}

// plainName declares a field that a formula can name alone.
func (g *generator) plainName(s *scope) string {
	for {
		if name := g.countName(s); !g.isEnumMember(name) && !g.types.has(name) && s.record.outer.declarer(name) == nil {
			return name
		}
	}
}

var negation = regexp.MustCompile(`\(0 - ([\pL\d_.]+)\)`)

// spelled returns a formula or a condition as a scalar.
func spelled(x interface{ String() string }) *node {
	return word(quoteIfNeeded(negation.ReplaceAllString(x.String(), "-$1")))
}

func constantOf(n int) *model.Literal { return &model.Literal{Value: model.Signed(int64(n))} }

func isConstant(x model.Operand) bool {
	_, is := x.(*model.Literal)
	return is
}

// resultIf returns what a formula gives for the witnesses, if some fields are zero or empty instead.
func (m *formulaMaker) resultIf(x model.Operand, isZero func(*model.Member) bool) (model.Num, bool) {
	number := func(member *model.Member) model.Num {
		if isZero(member) {
			return model.Num{}
		}
		return m.witnesses[member]
	}
	whole := func(member *model.Member) model.Value { return model.BytesValue{1}[:number(member).Bits()] }
	return model.Env{Member: number, Whole: whole}.Work(x)
}

// gives reports whether a formula's result lies in a range wherever it must have one.
func (m *formulaMaker) gives(x model.Operand, r model.Range) bool {
	hasResult := func(isZero func(*model.Member) bool) bool {
		n, ok := m.resultIf(x, isZero)
		return ok && r.Has(n)
	}
	return hasResult(func(*model.Member) bool { return false }) && hasResult(func(member *model.Member) bool { return m.mayLack || m.doubtful[member] })
}

var anyResult = model.I64.Range().Union(model.U64.Range())

func (m *formulaMaker) ref(v variable) model.Operand {
	member, witness := &model.Member{Decl: model.Decl{Name: v.name}, Type: &model.Bool{}}, model.Uint(1)
	switch {
	case v.measures != nil:
		member.Type = &model.Bytes{}
	case v.integer != nil:
		member.Type = &model.Int{Member: v.integer.Scalar}
		if !v.values.Has(witness) {
			witness = v.values.Min
		}
		if v.values.Max.Cmp(model.Uint(1)) < 0 {
			witness = v.values.Max
		}
		if e := v.integer.enum; e != nil && slices.Contains(m.closed, e) {
			witness = e.members[0].value
		}
	}
	m.witnesses[member], m.doubtful[member], m.read = witness, v.computed || v.isSentinel, append(m.read, v)
	return &model.MemberRef{Member: member}
}

// leaf returns a field, or a function of one.
func (m *formulaMaker) leaf() model.Operand {
	v := pick(m.generator, m.fields)
	switch {
	case v.measures != nil:
		return model.NewMeasure(pick(m.generator, v.measures), m.ref(v))
	case v.integer != nil && m.oneIn(8):
		return model.NewMeasure(model.Ones, m.ref(v))
	}
	return m.ref(v)
}

// step returns `x op y`, or nil if check would refuse it or it has no result.
func (m *formulaMaker) step(x model.Operand, op model.ArithmeticOp, y model.Operand) model.Operand {
	if x == nil || y == nil || isConstant(x) && isConstant(y) {
		return nil
	}
	step := model.NewArithmetic(op, x, y, m.forU64)
	for _, side := range []model.Operand{x, y} {
		literal, isLiteral := side.(*model.Literal)
		_, isBool := model.TypeOf(side).(*model.Bool)
		if op == model.BitAnd && (isBool || isLiteral && literal.Value.Bits() > 127) {
			return nil // a mask must fit its field
		}
	}
	if !m.gives(step, anyResult) {
		return nil
	}
	return step
}

func (m *formulaMaker) constant() model.Operand {
	if m.oneIn(5) {
		return &model.Literal{Value: m.within(anyResult), Hex: m.oneIn(2)}
	}
	return constantOf(pick(m.generator, []int{1, 2, 3, 4, 7, 8, 31, 63, 64, 100, -1, -3}))
}

func (m *formulaMaker) operand(depth int) model.Operand {
	if depth == 0 || m.oneIn(2) {
		return m.leaf()
	}
	return m.formula(depth - 1)
}

// formula returns more than a field alone.
func (m *formulaMaker) formula(depth int) (x model.Operand) {
	for x == nil {
		op := pick(m.generator, operators)
		switch choice := m.rand.IntN(20); {
		case choice < 8:
			x = m.step(m.operand(depth), op, m.operand(depth))
		case choice < 13:
			x = m.step(m.operand(depth), op, m.constant())
		case choice < 15:
			x = m.step(m.constant(), op, m.operand(depth))
		case choice == 15:
			x = m.step(m.step(constantOf(0), model.Subtract, m.leaf()), op, m.operand(depth))
		case choice == 16:
			x = m.step(model.NewSelect(m.comparison(0), constantOf(1), constantOf(0), false), op, m.operand(depth))
		case choice == 17:
			if bits := m.step(m.operand(depth), model.Remainder, constantOf(1000)); bits != nil {
				x = model.NewMeasure(model.Ones, bits)
			}
		default:
			x = m.selection(depth)
		}
	}
	return x
}

func (m *formulaMaker) selection(depth int) model.Operand {
	when, otherwise := m.comparison(0), model.Operand(constantOf(m.between(0, 5)))
	if len(m.contexts) > 0 && !m.contextSpent && m.oneIn(2) {
		when = m.contextTest()
	}
	if m.oneIn(2) {
		otherwise = m.operand(depth)
	}
	then := m.operand(depth)
	x := model.NewSelect(when, then, otherwise, m.forU64)
	if !m.gives(x, anyResult) {
		return nil
	}
	return x
}

// contextTest returns one that only its spelling tells of.
func (m *formulaMaker) contextTest() model.Cond {
	v := pick(m.generator, m.contexts)
	m.read = append(m.read, v)
	text := v.name
	if m.contextTests++; v.version {
		text += " >= " + pick(m.generator, versions)
	} else if v.integer != nil {
		text += " > " + m.within(v.values).String()
	}
	return &model.Truth{X: &model.MemberRef{Member: &model.Member{Decl: model.Decl{Name: text}, Type: &model.Bool{}}}}
}

// comparison returns a test of a formula.
func (m *formulaMaker) comparison(depth int) model.Cond {
	x, op := m.leaf(), model.CompareOp(pick(m.generator, comparisons))
	if _, isBool := model.TypeOf(x).(*model.Bool); isBool && depth == 0 {
		return &model.Compare{Op: op, X: m.step(x, model.Add, constantOf(1)), Y: constantOf(2)}
	}
	if depth > 0 {
		x = m.formula(depth - 1)
	}
	if y := m.step(m.leaf(), model.Add, constantOf(m.between(1, 3))); y != nil && y.String() != x.String() && m.oneIn(4) {
		if both := model.RangeOf(x).Union(model.RangeOf(y)); !both.Min.Negative() || model.I64.Range().Covers(both) {
			return &model.Compare{Op: op, X: x, Y: y}
		}
	}
	return &model.Compare{Op: op, X: x, Y: m.keyNear(x)}
}

// keyNear returns a constant that every integer type holds, and that a formula is likely to give.
func (m *formulaMaker) keyNear(x model.Operand) *model.Literal {
	if n, _ := m.resultIf(x, func(*model.Member) bool { return false }); n.Bits() < 100 && !m.oneIn(3) {
		return &model.Literal{Value: n}
	}
	return constantOf(m.between(0, 4))
}

// inRange returns a formula for a range. Some cannot leave it, and an encoder or a decoder must check the others.
func (m *formulaMaker) inRange(r model.Range) model.Operand {
	for {
		x := m.formula(m.between(0, 2))
		if m.oneIn(2) && m.gives(x, r) && m.isSteerable() {
			return x
		}
		if v, ok := m.numberContext(); ok && m.oneIn(3) {
			x = m.step(m.step(x, model.Remainder, constantOf(100)), pick(m.generator, operators[:3]), m.step(m.ref(v), model.Remainder, constantOf(7)))
		}
		x = m.step(x, model.Remainder, &model.Literal{Value: model.Uint(min(r.Span(), 199) + 1)})
		if !r.Min.IsZero() {
			x = m.step(x, model.Add, &model.Literal{Value: r.Min})
		}
		if x != nil && m.gives(x, r) {
			return x
		}
		m.read = nil
	}
}

// isSteerable reports whether all that has been read can be given its witness.
func (m *formulaMaker) isSteerable() bool {
	return !slices.ContainsFunc(m.read, func(v variable) bool { return v.owner == nil || v.computed || v.isSentinel || v.measures != nil })
}

func (m *formulaMaker) numberContext() (v variable, ok bool) {
	if len(m.contexts) == 0 || m.inBranch {
		return v, false
	}
	v = pick(m.generator, m.contexts)
	return v, !v.version
}

// formulaCondition returns a condition with a formula in it.
func (g *generator) formulaCondition(s *scope) string {
	m := g.formulas(s)
	m.inBranch = true
	tests := []string{negation.ReplaceAllString(m.comparison(g.between(1, 2)).String(), "-$1")}
	if v := pick(g, m.fields); v.measures == nil && g.oneIn(3) {
		tests = slices.Insert(tests, g.rand.IntN(2), v.name)
	}
	return g.join(tests)
}

// formulaSwitch returns a switch on a formula, and the keys that its cases are to have.
func (g *generator) formulaSwitch(s *scope) (_ *node, keys []string) {
	m := g.formulas(s)
	m.inBranch = true
	x := m.formula(1)
	for range g.between(1, 3) {
		if key := m.keyNear(x).String(); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return options("switch", spelled(x)).set("cases", table()), keys
}

// sets sometimes lets a packet, whose fields are all known, change the context. It reports whether it does.
func (g *generator) sets(packet *node, s *scope) bool {
	if len(g.context) == 0 || !g.oneIn(3) {
		return false
	}
	public := slices.DeleteFunc(slices.Clone(s.record.members), func(v variable) bool { return v.decl == nil || v.decl.has("secret") })
	contexts := slices.DeleteFunc(slices.Clone(g.context), func(v variable) bool { return s.record.declarer(v.name) != nil })
	sets := table()
	for _, i := range g.rand.Perm(len(g.context))[:g.between(1, len(g.context))] {
		v, m := g.context[i], g.formulasOver(slices.Concat(contexts, public))
		switch {
		case v.version:
			sets.set(v.name, word(pick(g, versions)))
		case m != nil && !g.oneIn(4):
			m.mayLack, m.forU64 = true, v.integer != nil && v.integer.Scalar == model.U64
			sets.set(v.name, m.valueFor(v))
		case v.integer == nil:
			sets.set(v.name, word(pick(g, []string{"true", "false"})))
		default:
			sets.set(v.name, word(g.literal(*v.integer, g.valueOf(*v.integer, v.values))))
		}
		if text := sets.get(v.name).text; g.isDeclared(s, text) {
			return false
		}
	}
	packet.set("sets", sets)
	return true
}

// valueFor returns a formula for a bool or an integer.
func (m *formulaMaker) valueFor(v variable) *node {
	if v.integer != nil {
		return spelled(m.inRange(v.values))
	}
	if m.oneIn(3) {
		return spelled(m.inRange(model.Range{Max: model.Uint(1)}))
	}
	return spelled(m.comparison(m.between(0, 1)))
}
