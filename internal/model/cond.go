package model

// Cond is a condition: *Compare, *Truth, *Not, *And or *Or. String spells it as a schema does.
//
//sumtype:decl
type Cond interface {
	String() string
	isCond()
}

// Operand is a number, bool or version: *MemberRef, *InnerRef, *ContextRef, *Literal or *Masked, or
// a formula: *Arithmetic, *Select or *Measure. String spells it as a schema does.
//
//sumtype:decl
type Operand interface {
	String() string
	isOperand()
}

// CompareOp is a comparison, spelled as in Go and C#.
type CompareOp string

// The comparisons.
const (
	Equal        CompareOp = "=="
	NotEqual     CompareOp = "!="
	Less         CompareOp = "<"
	LessEqual    CompareOp = "<="
	Greater      CompareOp = ">"
	GreaterEqual CompareOp = ">="
)

// Compare compares two numbers or versions. X is never a literal. A literal Y fits X's type.
// A context is only ever X, with a literal Y, or else in a condition inside X or Y.
type Compare struct {
	Op   CompareOp
	X, Y Operand
	// Widen is set when X and Y have different types in code. Convert both to it.
	Widen *Scalar
}

// Truth is a bool member or context.
type Truth struct{ X Operand }

// Not negates a condition.
type Not struct{ X Cond }

// And holds if both do.
type And struct{ X, Y Cond }

// Or holds if either does.
type Or struct{ X, Y Cond }

// MemberRef reads a member of this record, or one of its Captures. It may be Computed. One that is null, optional and
// not there, or in a branch that is not taken, is zero. Only an Is or an [Assignment] reads a later or an absent one.
type MemberRef struct{ Member *Member }

// InnerRef reads into an earlier struct, as in info.flags. Path[0] is a member as in MemberRef, and each
// next one is a member of the struct before it. If any is optional and not there, the value is zero.
type InnerRef struct{ Path []*Member }

// ContextRef reads the context.
type ContextRef struct{ Var *ContextVar }

// Literal is a number of the same type as the operand that it stands beside.
type Literal struct {
	Value   Num
	Enum    *Enum // that type's enum, or nil; Value need not be a member
	Version bool  // Value is a packed Version
	Hex     bool  // it reads best in hexadecimal
}

// Masked is X & Y. X is a *MemberRef, *InnerRef or *Masked of an integer, and Y has the same type in code.
type Masked struct{ X, Y Operand }

func (*Compare) isCond() {}
func (*Truth) isCond()   {}
func (*Not) isCond()     {}
func (*And) isCond()     {}
func (*Or) isCond()      {}

func (*MemberRef) isOperand()  {}
func (*InnerRef) isOperand()   {}
func (*ContextRef) isOperand() {}
func (*Literal) isOperand()    {}
func (*Masked) isOperand()     {}

// IntOf returns the integer type of an operand, or nil for a literal, a bool or a version.
func IntOf(x Operand) *Int {
	integer, _ := TypeOf(x).(*Int)
	return integer
}

// TypeOf returns the type of an operand when it is not null, or nil for a literal or a version.
func TypeOf(x Operand) Type {
	switch x := x.(type) {
	case *MemberRef:
		return NotNull(x.Member.Type)
	case *InnerRef:
		return NotNull(x.Path[len(x.Path)-1].Type)
	case *ContextRef:
		return x.Var.Type
	case *Masked:
		return TypeOf(x.X)
	case *Arithmetic:
		return x.Type
	case *Select:
		return x.Type
	case *Measure:
		return x.Type
	case *Literal:
	}
	return nil
}

// Tests calls visit for each *Compare and *Truth in c, from left to right. It does not look inside their operands.
func Tests(c Cond, visit func(Cond)) {
	switch c := c.(type) {
	case *Not:
		Tests(c.X, visit)
	case *And:
		Tests(c.X, visit)
		Tests(c.Y, visit)
	case *Or:
		Tests(c.X, visit)
		Tests(c.Y, visit)
	case *Compare, *Truth:
		visit(c)
	case nil:
	default:
		panic(Unhandled{c})
	}
}

// Operands calls visit for each *MemberRef, *InnerRef, *ContextRef and *Literal in c, from left to right.
func Operands(c Cond, visit func(Operand)) {
	InspectCond(c, func(x Operand) {
		switch x.(type) {
		case *MemberRef, *InnerRef, *ContextRef, *Literal:
			visit(x)
		case *Masked, *Arithmetic, *Select, *Measure:
		}
	}, nil)
}

// Sides returns the operands of a *Compare or a *Truth, from left to right.
func Sides(test Cond) []Operand {
	switch test := test.(type) {
	case *Compare:
		return []Operand{test.X, test.Y}
	case *Truth:
		return []Operand{test.X}
	case *Not, *And, *Or:
	}
	panic(Unhandled{test})
}

// OnContextsAlone reports whether each test of c is that of a context.
func OnContextsAlone(c Cond) bool {
	alone := true
	Tests(c, func(test Cond) { alone = alone && testedContext(test) != nil })
	return alone
}

// ReadsContext reports whether c reads any context.
func ReadsContext(c Cond) (reads bool) {
	Operands(c, func(x Operand) {
		_, isContext := x.(*ContextRef)
		reads = reads || isContext
	})
	return reads
}

// Decide returns what c gives in a context, if it gives the same whatever the members hold.
// With a nil context only a nil condition is known.
func Decide(c Cond, context Context) (holds, known bool) {
	return DecideBy(c, func(test Cond) (holds, known bool) {
		known = context != nil && testedContext(test) != nil
		return known && Env{Context: context}.Holds(test), known
	})
}

// DecideBy returns what c gives, if the *Compare and *Truth tests that decide knows are enough to tell.
func DecideBy(c Cond, decide func(test Cond) (holds, known bool)) (holds, known bool) {
	switch c := c.(type) {
	case nil:
		return true, true
	case *Not:
		holds, known = DecideBy(c.X, decide)
		return !holds, known
	case *And:
		return decidePair(c.X, c.Y, false, decide)
	case *Or:
		return decidePair(c.X, c.Y, true, decide)
	case *Compare, *Truth:
	}
	return decide(c)
}

// decidePair decides an and or an or, which either side settles by giving decisive.
func decidePair(x, y Cond, decisive bool, decide func(Cond) (holds, known bool)) (holds, known bool) {
	xHolds, xKnown := DecideBy(x, decide)
	yHolds, yKnown := DecideBy(y, decide)
	if xKnown && xHolds == decisive || yKnown && yHolds == decisive {
		return decisive, true
	}
	return !decisive, xKnown && yKnown
}

// testedContext returns the context that a *Compare or *Truth reads, or nil.
func testedContext(test Cond) *ContextVar {
	switch x := Sides(test)[0].(type) {
	case *ContextRef:
		return x.Var
	case *MemberRef, *InnerRef, *Literal, *Masked, *Arithmetic, *Select, *Measure:
		return nil
	default:
		panic(Unhandled{x})
	}
}

// Reachable returns the arms that some value may take in a context, or in any if it is nil.
func (c *Choice) Reachable(context Context) []*Arm {
	var arms []*Arm
	for _, arm := range c.Arms {
		holds, known := Decide(arm.When, context)
		if holds || !known {
			arms = append(arms, arm)
		}
		if holds && known {
			break
		}
	}
	return arms
}
