package model

// A formula is an [Operand] that is worked out from others. Each step is exact, in one of two types: I64 or U64. It
// *fails* if an operand or the result does not fit that type, if it divides by zero, or if it shifts by a negative count.
// Whatever a failing formula is for is a bad value. What `and`, `or` and a [Select] pass over is not worked out.

// Arithmetic is X Op Y. An operand is a number or a bool, which counts as 0 or 1. They are not both literals.
type Arithmetic struct {
	Op   ArithmeticOp
	X, Y Operand
	// Type has the step's type as its Member, and in Allowed every result that does not fail. For BitAnd,
	// which cannot fail, an operand need not fit the type: its low 64 bits are taken.
	Type      *Int
	Overflows bool // operands that fit the type may give a result that does not
}

// Select is `Then if When else Else`. A condition that stands for a number is one between the literals 1 and 0.
type Select struct {
	When       Cond
	Then, Else Operand
	Type       *Int // as in Arithmetic
}

// Function is what a [Measure] tells.
type Function string

// The functions.
const (
	// Len is the items of a list, the bytes of bytes, or the code units of text in its charset, with no NUL.
	Len Function = "len"
	// Ones is the set bits of a number, of bytes, or of a list of integers. A negative number is one that
	// a member holds, and counts as its two's complement at the width of its type in code.
	Ones Function = "ones"
	// TagOf is the tag of a union's case. A schema cannot write it.
	TagOf Function = "tag"
)

// IsLen reports whether the function tells a length, and nothing of what is in it.
func (f Function) IsLen() bool {
	switch f {
	case Len:
		return true
	case Ones, TagOf:
	}
	return false
}

// Measure is a function of a member, for which Of is a *MemberRef or an *InnerRef, or the Ones of any number.
// It is zero for a member that is absent or null.
type Measure struct {
	Function Function
	Of       Operand
	Type     *Int // as in Arithmetic
}

func (*Arithmetic) isOperand() {}
func (*Select) isOperand()     {}
func (*Measure) isOperand()    {}

// IsCondition reports whether the operand is just a condition, counted as 0 or 1.
func (x *Select) IsCondition() bool {
	is := func(x Operand, n uint64) bool {
		literal, ok := x.(*Literal)
		return ok && literal.Enum == nil && literal.Value == Uint(n)
	}
	return is(x.Then, 1) && is(x.Else, 0)
}

// maxLen is more than any memory holds, and leaves a length room for arithmetic that needs no check.
const maxLen = 1 << 44

// NewMeasure returns a function of an operand.
func NewMeasure(f Function, of Operand) *Measure {
	var results Range
	switch f {
	case Len:
		results.Max = Uint(maxLen)
	case Ones:
		results.Max = Uint(64 * maxLen)
		if t := IntOf(of); t != nil {
			results.Max = Uint(uint64(t.Member.Bits))
		}
	case TagOf:
		for _, c := range TypeOf(of).(*Union).Cases {
			results = results.Union(Range{c.Tag, c.Tag})
		}
	}
	return &Measure{f, of, stepType(results, !I64.Range().Covers(results))}
}

// NewArithmetic returns a step. It is unsigned only if it may pass what I64 holds, and then if the
// whole formula is for a u64, or if the step neither subtracts nor may meet a negative number.
func NewArithmetic(op ArithmeticOp, x, y Operand, forU64 bool) *Arithmetic {
	xs, ys := RangeOf(x), RangeOf(y)
	results, _ := op.Over(xs, ys)
	all := results
	if !op.Masks() {
		all = all.Union(xs).Union(ys)
	}
	mayBeNegative := op.traits().subtracts || !op.Masks() && xs.Union(ys).Min.negative
	in := stepScalar(all.Max.Cmp(I64.Range().Max) > 0 && (forU64 || !mayBeNegative)).Range()
	if !op.Masks() {
		xs, ys = xs.within(in), ys.within(in)
	}
	results, whole := op.Over(xs, ys)
	return &Arithmetic{op, x, y, stepType(results, !in.Min.negative), !whole || !in.Covers(results)}
}

// NewSelect returns `then if when else otherwise`, whose type is chosen as that of a step is.
func NewSelect(when Cond, then, otherwise Operand, forU64 bool) *Select {
	results := RangeOf(then).Union(RangeOf(otherwise))
	return &Select{when, then, otherwise, stepType(results, results.Max.Cmp(I64.Range().Max) > 0 && (forU64 || !results.Min.negative))}
}

func stepScalar(unsigned bool) Scalar { return Scalar{Bits: 64, Signed: !unsigned} }

func stepType(results Range, unsigned bool) *Int {
	in := stepScalar(unsigned)
	return &Int{Member: in, Form: Token{in}, Allowed: results.within(in.Range())}
}

// within is Intersect, but gives zero in place of no number: whatever needs one then fails.
func (r Range) within(other Range) Range {
	if r = r.Intersect(other); r.Empty() {
		return Range{}
	}
	return r
}

// RangeOf returns a range that has every value of an operand. It does not rely on the limits
// of members, which a lenient decoder waives, and which an encoder may not have checked yet.
func RangeOf(x Operand) Range {
	return RangeWith(x, func(leaf Operand) Range {
		if t := IntOf(leaf); t != nil {
			return t.Member.Range()
		}
		return Range{Max: Uint(1)}
	}, false)
}

// RangeWith is RangeOf, given the range of each member and context. With anew, that goes for those inside steps too.
func RangeWith(x Operand, leaf func(Operand) Range, anew bool) Range {
	inner := func(x Operand) Range { return RangeWith(x, leaf, anew) }
	switch x := x.(type) {
	case *Literal:
		return Range{x.Value, x.Value}
	case *MemberRef, *InnerRef, *ContextRef:
		return leaf(x)
	case *Masked:
		return BitAnd.ofBits(inner(x.X), inner(x.Y))
	case *Measure:
		return x.Type.Allowed
	case *Select:
		if !anew {
			return x.Type.Allowed
		}
		return inner(x.Then).Union(inner(x.Else)).within(x.Type.Allowed)
	case *Arithmetic:
		if !anew {
			return x.Type.Allowed
		}
		results, _ := x.Op.Over(inner(x.X), inner(x.Y))
		return results.within(x.Type.Allowed)
	}
	panic(Unhandled{x})
}

// Inspect calls visit for an operand and for each inside it, also in conditions, from left to right.
// If test is not nil, it is called for each of those conditions.
func Inspect(x Operand, visit func(Operand), test func(Cond)) {
	visit(x)
	switch x := x.(type) {
	case *Masked:
		Inspect(x.X, visit, test)
		Inspect(x.Y, visit, test)
	case *Arithmetic:
		Inspect(x.X, visit, test)
		Inspect(x.Y, visit, test)
	case *Measure:
		Inspect(x.Of, visit, test)
	case *Select:
		if test != nil {
			test(x.When)
		}
		InspectCond(x.When, visit, test)
		Inspect(x.Then, visit, test)
		Inspect(x.Else, visit, test)
	case *MemberRef, *InnerRef, *ContextRef, *Literal:
	default:
		panic(Unhandled{x})
	}
}

// InspectCond is Inspect for the operands of a condition.
func InspectCond(c Cond, visit func(Operand), test func(Cond)) {
	Tests(c, func(one Cond) {
		for _, x := range Sides(one) {
			Inspect(x, visit, test)
		}
	})
}

// PathOf returns the members that a *MemberRef or an *InnerRef goes through, and otherwise nil.
func PathOf(x Operand) []*Member {
	switch x := x.(type) {
	case *MemberRef:
		return []*Member{x.Member}
	case *InnerRef:
		return x.Path
	case *ContextRef, *Literal, *Masked, *Arithmetic, *Select, *Measure:
	}
	return nil
}

// IsFormula reports whether an operand is an *Arithmetic, a *Select or a *Measure.
func IsFormula(x Operand) bool {
	switch x.(type) {
	case *Arithmetic, *Select, *Measure:
		return true
	case *MemberRef, *InnerRef, *ContextRef, *Literal, *Masked:
	}
	return false
}

// Formulas calls visit for each operand that an item itself works out, apart from the conditions of a *Choice: what
// an encoder writes in a computed field, a computed count, and the tag that a union takes from elsewhere.
func Formulas(item Item, visit func(Operand)) {
	given := func(x Operand) {
		if x != nil {
			visit(x)
		}
	}
	switch item := item.(type) {
	case *Field:
		given(item.Is)
		WalkType(item.Type, func(t Type) {
			if union, ok := t.(*Union); ok {
				given(union.From)
			} else if e := ExtentOf(t); e != nil && e.IsCounted() {
				given(e.Count.Formula)
			}
		})
	case *Split:
		for _, part := range item.Parts {
			given(part.Is)
		}
	case *Sized:
		given(item.Count.Formula)
	case *Zlib:
		given(item.Count.Formula)
	case *Const, *Pad, *Count, *Choice, *Bits, *Tail:
	}
}

// Unworkable is what every target says of a formula, or a condition, that fails.
func Unworkable(formula interface{ String() string }) string {
	return "`" + formula.String() + "` has no result: it divides by zero, shifts by a negative count, or needs more than 64 bits"
}

// Assignment gives a context its value after a packet. All of a packet's read the context as it was before.
type Assignment struct {
	Var *ContextVar
	// To reads contexts, and members that are not Secret. It is a bad value of the packet, with no
	// field's path, if this fails or is outside Var.Range(). The context then stays as it was.
	To Operand
}
