package codec

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// level is how tightly an expression binds.
type level int

const (
	loosest level = iota // a condition with ? and :, or ??
	either
	both
	bitwise
	equality
	ordering
	shifting
	adding
	multiplying
	unary
	tightest
)

var levels = map[string]level{
	"||": either, "&&": both, "|": bitwise, "^": bitwise, "&": bitwise, "===": equality, "!==": equality,
	"<": ordering, "<=": ordering, ">": ordering, ">=": ordering, "<<": shifting, ">>": shifting, ">>>": shifting,
	"+": adding, "-": adding, "*": multiplying, "/": multiplying, "%": multiplying,
}

// term is a printed expression.
type term struct {
	text  string
	level level
	op    string // its outermost operator, if that has two operands

	span      // of an integer
	big  bool // it is a bigint

	literal  bool // an n makes it a bigint
	narrowed bool // the compiler may know it for one of a few values, and then refuses to compare it with others
}

func (t term) String() string { return t.text }

func plain(text string) term { return term{text: text, level: tightest} }

func called(function string, args ...any) term { return plain(call(function, args...)) }

// within returns the term as an integer of a span.
func (t term) within(s span, big bool) term {
	t.span, t.big = s, big
	return t
}

// atLeast returns the text, in parentheses unless it binds so tightly.
func (t term) atLeast(l level) string {
	if t.level < l {
		return "(" + t.text + ")"
	}
	return t.text
}

// join puts an operator between two terms. Those on bits get parentheses even where the language needs none.
func join(x term, op string, y term) term {
	own := levels[op]
	left, right := own, own+1
	switch own {
	case bitwise, shifting:
		left, right = unary, unary
	case either, both:
		left, right = equality, equality
	case equality, ordering: // or tsc takes `a << b > (c)` for a call with type arguments
		left, right = adding, adding
	case loosest, adding, multiplying, unary, tightest:
	}
	if x.op == op && own != equality && own != ordering {
		left = own
	}
	return term{text: x.atLeast(left) + " " + op + " " + y.atLeast(right), level: own, op: op}
}

func not(x term) term { return term{text: "!" + x.atLeast(unary), level: unary} }

func orElse(text string, otherwise any) term {
	return term{text: fmt.Sprint(text, " ?? ", otherwise), level: loosest}
}

func cast(x term, to string) term {
	x.text, x.level, x.op, x.literal, x.narrowed = x.atLeast(unary)+" as "+to, loosest, "", false, false
	return x
}

// span is the integers that a term may be. Its limits are nil for what is no integer.
type span struct{ least, most *big.Int }

func spanOf(r model.Range) span { return span{bigOf(r.Min), bigOf(r.Max)} }

func between(least, most int64) span { return span{big.NewInt(least), big.NewInt(most)} }

func bigOf(n model.Num) *big.Int {
	if n.Negative() {
		return big.NewInt(n.Int64())
	}
	return new(big.Int).SetUint64(n.Bits())
}

// hull returns the least span that holds some numbers.
func hull(numbers ...*big.Int) span {
	all := span{numbers[0], numbers[0]}
	for _, n := range numbers[1:] {
		if n.Cmp(all.least) < 0 {
			all.least = n
		}
		if n.Cmp(all.most) > 0 {
			all.most = n
		}
	}
	return all
}

func (s span) union(other span) span { return hull(s.least, s.most, other.least, other.most) }

func (s span) eitherSign() span {
	return hull(s.least, s.most, new(big.Int).Neg(s.least), new(big.Int).Neg(s.most))
}

func (s span) fits(outer span) bool {
	return s.least.Cmp(outer.least) >= 0 && s.most.Cmp(outer.most) <= 0
}

// clamped returns the span with each limit moved into another.
func (s span) clamped(outer span) span {
	clamp := func(n *big.Int) *big.Int { return hull(hull(n, outer.least).most, outer.most).least }
	return span{clamp(s.least), clamp(s.most)}
}

// corners returns the results of an operation that, for each operand, only rises or only falls.
func corners(x, y span, operation func(z, x, y *big.Int) *big.Int) span {
	at := func(x, y *big.Int) *big.Int { return operation(new(big.Int), x, y) }
	return hull(at(x.least, y.least), at(x.least, y.most), at(x.most, y.least), at(x.most, y.most))
}

// Limits that keep sizes, positions and bits within 32 bits. The runtime refuses a larger packet.
const (
	maxPacket = 1 << 28
	maxLength = 1<<32 - 1 // of an array, and more than that of a string
)

var (
	safe      = spanOf(model.Safe)
	int32s    = spanOf(model.Scalar{Bits: 32, Signed: true}.Range())
	uint32s   = spanOf(model.U32.Range())
	uint31s   = spanOf(model.Scalar{Bits: 31}.Range())
	lengths   = between(-maxLength, maxLength)
	positions = between(0, maxPacket)
)

func (s span) isNatural() bool { return s.least.Sign() >= 0 }

// integer returns a literal.
func integer(n model.Num, hex bool) term {
	big := !model.Safe.Has(n)
	t := plain(shape.Number(n, hex, big)).within(spanOf(model.Range{Min: n, Max: n}), big)
	t.literal, t.narrowed = true, true
	if n.Negative() {
		t.level = unary
	}
	return t
}

func small(n int) term { return integer(model.Signed(int64(n)), false) }

func power(exponent int) term { return integer(model.Uint(1<<exponent), exponent > 8) }

func (t term) bigint() term {
	switch {
	case t.big:
	case t.literal:
		t.text, t.big = t.text+"n", true
	default:
		return called("BigInt", t).within(t.span, true)
	}
	return t
}

// number returns the term as a number. Beyond 53 bits that is rounded.
func (t term) number() term {
	switch {
	case !t.big:
	case t.literal:
		t.text, t.big = strings.TrimSuffix(t.text, "n"), false
	default:
		return called("Number", t).within(t.span, false)
	}
	return t
}

func (t term) as(big bool) term {
	if big {
		return t.bigint()
	}
	return t.number()
}

// fastest returns the term as a number if that is exact.
func (t term) fastest() term { return t.as(!t.fits(safe)) }

// plus adds a constant to a position.
func (t term) plus(n int) term {
	switch {
	case n > 0:
		return arithmetic(t, "+", small(n))
	case n < 0:
		return arithmetic(t, "-", small(-n))
	}
	return t
}
