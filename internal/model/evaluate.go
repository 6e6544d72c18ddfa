package model

import (
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Env gives conditions and formulas their values. Bools are 0 or 1.
type Env struct {
	Context Context
	Member  func(*Member) Num
	Whole   func(*Member) Value // the value of a member that an InnerRef starts at, or that is measured; nil if it is absent
}

// Holds evaluates a condition. A nil one holds, and one that fails does not.
func (e Env) Holds(c Cond) bool {
	holds, ok := e.Test(c)
	return holds && ok
}

// Test evaluates a condition, and reports false if that fails.
func (e Env) Test(c Cond) (holds, ok bool) {
	switch c := c.(type) {
	case *Compare:
		x, y, ok := e.both(c.X, c.Y)
		return c.Op.holds(x.Cmp(y)), ok
	case *Truth:
		return !e.Value(c.X).IsZero(), true
	case *Not:
		holds, ok = e.Test(c.X)
		return !holds, ok
	case *And:
		if holds, ok = e.Test(c.X); !holds || !ok {
			return false, ok
		}
		return e.Test(c.Y)
	case *Or:
		if holds, ok = e.Test(c.X); holds || !ok {
			return true, ok
		}
		return e.Test(c.Y)
	case nil:
		return true, true
	}
	panic(Unhandled{c})
}

// Value evaluates an operand. It is zero if that fails.
func (e Env) Value(x Operand) Num {
	if n, ok := e.Work(x); ok {
		return n
	}
	return Num{}
}

// Work evaluates an operand, and reports false if that fails.
func (e Env) Work(x Operand) (Num, bool) {
	switch x := x.(type) {
	case *MemberRef:
		return e.Member(x.Member), true
	case *InnerRef:
		return NumOf(e.whole(x.Path)), true
	case *ContextRef:
		return e.Context[x.Var.Index], true
	case *Masked:
		return IntOf(x).Member.FromBits(e.Value(x.X).Bits() & e.Value(x.Y).Bits()), true
	case *Literal:
		return x.Value, true
	case *Arithmetic:
		a, b, ok := e.both(x.X, x.Y)
		in := x.Type.Member.Range()
		n, exact := x.Op.Apply(a, b)
		return n, ok && exact && in.Has(n) && (x.Op.Masks() || in.Has(a) && in.Has(b))
	case *Select:
		holds, ok := e.Test(x.When)
		chosen := x.Else
		if holds {
			chosen = x.Then
		}
		n, works := e.Work(chosen)
		return n, ok && works && x.Type.Member.Range().Has(n)
	case *Measure:
		return e.measure(x)
	}
	panic(Unhandled{x})
}

func (e Env) both(x, y Operand) (a, b Num, ok bool) {
	a, xWorks := e.Work(x)
	b, yWorks := e.Work(y)
	return a, b, xWorks && yWorks
}

func (e Env) whole(path []*Member) Value {
	value := e.Whole(path[0])
	for _, member := range path[1:] {
		holder, there := value.(*StructValue)
		if !there {
			return nil
		}
		value = holder.Members[member.Index]
	}
	return value
}

func (e Env) measure(x *Measure) (Num, bool) {
	if t := IntOf(x.Of); t != nil {
		n, ok := e.Work(x.Of)
		return Uint(ones(t.Member, n)), ok
	}
	var size, set uint64
	switch value := e.whole(PathOf(x.Of)).(type) {
	case UnionValue:
		return value.Case.Tag, true
	case TextValue:
		size = uint64(TypeOf(x.Of).(*Text).Charset.Units(string(value)))
	case BytesValue:
		size = uint64(len(value))
		for i := 0; !x.Function.IsLen() && i < len(value); i++ {
			set += uint64(bits.OnesCount8(value[i]))
		}
	case ListValue:
		size = uint64(len(value))
		for i := 0; !x.Function.IsLen() && i < len(value); i++ {
			set += ones(TypeOf(x.Of).(*List).Item.(*Int).Member, value[i].(Num))
		}
	case nil, NullValue, Num, BoolValue, FloatValue, MapValue, *StructValue, TimeValue, GUIDValue:
	}
	if x.Function.IsLen() {
		return Uint(size), true
	}
	return Uint(set), true
}

func ones(t Scalar, n Num) uint64 { return uint64(bits.OnesCount64(n.Bits() & t.Mask())) }

// Units returns the code units that text takes, if the charset has all of it.
func (c Charset) Units(text string) int {
	switch c {
	case UTF8:
		return len(text)
	case UTF16BE, UTF16LE:
		return len(utf16.Encode([]rune(text)))
	case ASCII, CP1251, CP1252:
		return utf8.RuneCountInString(text)
	}
	panic(Unhandled{c})
}

// Take returns the arm that a choice takes, or nil if it refuses or its condition fails.
func (e Env) Take(c *Choice) *Arm {
	for _, arm := range c.Arms {
		if holds, ok := e.Test(arm.When); !ok {
			break
		} else if holds {
			return arm
		}
	}
	return nil
}

// Fails reports whether a choice's condition or selector fails. Its first arm tells, since the others work out the same.
func (e Env) Fails(c *Choice) bool {
	_, ok := e.Test(c.Arms[0].When)
	return !ok
}

// Unworkable is what every target says of a choice that fails.
func (c *Choice) Unworkable() string {
	if c.Selector != nil {
		return Unworkable(c.Selector)
	}
	return Unworkable(c.Arms[0].When)
}

func (op CompareOp) holds(order int) bool {
	switch op {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case LessEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterEqual:
		return order >= 0
	}
	panic(Unhandled{op})
}
