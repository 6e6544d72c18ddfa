package model_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/model"
)

var operators = []model.ArithmeticOp{
	model.Add, model.Subtract, model.Multiply, model.Divide, model.Remainder, model.BitAnd, model.BitOr, model.BitXor, model.ShiftLeft, model.ShiftRight,
}

func exact(n model.Num) *big.Int {
	x, _ := new(big.Int).SetString(n.String(), 10)
	return x
}

// reference is Python's operator, or nil where that raises an error.
func reference(op model.ArithmeticOp, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case model.Add:
		return z.Add(x, y)
	case model.Subtract:
		return z.Sub(x, y)
	case model.Multiply:
		return z.Mul(x, y)
	case model.Divide, model.Remainder:
		if y.Sign() == 0 {
			return nil
		}
		if y.Sign() < 0 { // big rounds down only for a positive divisor
			z.Div(new(big.Int).Neg(x), new(big.Int).Neg(y))
		} else {
			z.Div(x, y)
		}
		if op == model.Remainder {
			z.Sub(x, z.Mul(z, y))
		}
		return z
	case model.BitAnd:
		return z.And(x, y)
	case model.BitOr:
		return z.Or(x, y)
	case model.BitXor:
		return z.Xor(x, y)
	case model.ShiftLeft, model.ShiftRight:
		if y.Sign() < 0 {
			return nil
		}
		by := uint(min(y.Uint64(), 200)) // any more has the same outcome
		if op == model.ShiftLeft {
			return z.Lsh(x, by)
		}
		return z.Rsh(x, by)
	}
	panic(op)
}

func has(r model.Range, n *big.Int) bool { return exact(r.Min).Cmp(n) <= 0 && n.Cmp(exact(r.Max)) <= 0 }

// edges returns the numbers of i64 and u64 around zero and around the powers of two where types end.
func edges() (numbers []model.Num) {
	for _, power := range []int{0, 1, 2, 6, 7, 8, 31, 32, 33, 62, 63} {
		for _, by := range []uint64{1<<64 - 1, 0, 1} {
			n := uint64(1)<<power + by
			numbers = append(numbers, model.Uint(n), model.Signed(-int64(n)))
		}
	}
	return append(numbers, model.Uint(1<<64-1), model.Uint(1<<64-2))
}

var edgeNumbers = edges()

func numberIn(r *rand.Rand, limits model.Range) model.Num {
	for {
		n := []model.Num{
			limits.Min, limits.Max, edgeNumbers[r.IntN(len(edgeNumbers))], model.Signed(r.Int64N(12) - 4),
			model.Uint(r.Uint64() >> r.IntN(64)), model.Signed(int64(r.Uint64()) >> r.IntN(64)),
		}[r.IntN(6)]
		if limits.Has(n) {
			return n
		}
	}
}

var anyNumber = model.I64.Range().Union(model.U64.Range())

func TestOperatorsAreExactOrFail(t *testing.T) {
	check := func(op model.ArithmeticOp, x, y model.Num) {
		want := reference(op, exact(x), exact(y))
		got, ok := op.Apply(x, y)
		if works := want != nil && want.BitLen() <= 64; ok != works || ok && got.String() != want.String() {
			t.Fatalf("%s %s %s gives %s, %t; want %s", x, op, y, got, ok, want)
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for _, op := range operators {
		for _, x := range edgeNumbers {
			for _, y := range edgeNumbers {
				check(op, x, y)
			}
		}
		for range 2000 {
			check(op, numberIn(r, anyNumber), numberIn(r, anyNumber))
		}
	}
}

func TestRangesHoldEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	someRange := func() model.Range {
		a, b := numberIn(r, anyNumber), numberIn(r, anyNumber)
		return model.Range{Min: a, Max: a}.Union(model.Range{Min: b, Max: b})
	}
	for range 4000 {
		op, xs, ys := operators[r.IntN(len(operators))], someRange(), someRange()
		results, whole := op.Over(xs, ys)
		for range 8 {
			x, y := numberIn(r, xs), numberIn(r, ys)
			want := reference(op, exact(x), exact(y))
			// Only an unsigned step takes a u64, so no operator on bits but & meets one together with a negative number.
			mixesSigns := (op == model.BitOr || op == model.BitXor) && !model.I64.Range().Covers(xs.Union(ys)) && xs.Union(ys).Min.Negative()
			if want != nil && !has(results, want) && (want.BitLen() <= 64 || whole && !mixesSigns) {
				t.Fatalf("(%s) %s (%s) gives %s, %t, which lacks %s %[2]s %[7]s", xs, op, ys, results, whole, x, y)
			}
		}
	}
}

// formulaOver returns a random formula over fields of every integer type, as text.
func formulaOver(r *rand.Rand, depth int) string {
	switch choice := r.IntN(12); {
	case depth == 0 && choice < 3:
		return numberIn(r, anyNumber).String()
	case depth == 0:
		return []string{"a", "b", "c", "d", "e", "f", "-b", "ones(e)", "on"}[choice-3]
	case choice == 0:
		return fmt.Sprintf("(%s if %s > %d or not on else %s)", formulaOver(r, depth-1), formulaOver(r, depth-1), r.IntN(3), formulaOver(r, depth-1))
	case choice == 1:
		return fmt.Sprintf("(%s <= %s)", formulaOver(r, depth-1), formulaOver(r, 0))
	case choice < 6:
		return fmt.Sprintf("%s %s %s", formulaOver(r, depth-1), operators[r.IntN(len(operators))], formulaOver(r, r.IntN(depth)))
	}
	return fmt.Sprintf("(%s %s %s)", formulaOver(r, r.IntN(depth)), operators[r.IntN(len(operators))], formulaOver(r, depth-1))
}

// formulaOf returns what check makes of a formula for a field of a type, or nil if it refuses it.
func formulaOf(text, result string) model.Operand {
	s, err := schemaWith("fields: [a: u8, b: i8, c: u32, d: i32, e: u64, f: i64, on: bool, x: {type: " + result + ", is: " + strconv.Quote(text) + "}]")
	if err != nil {
		return nil
	}
	items := s.Packets[0].Items
	return items[len(items)-1].(*model.Field).Is
}

// eachFormula tries several hundred that check accepts.
func eachFormula(t *testing.T, r *rand.Rand, try func(x model.Operand, result string)) {
	accepted := 0
	for range 900 {
		result := []string{"i64", "u64"}[r.IntN(2)]
		if x := formulaOf(formulaOver(r, 1+r.IntN(3)), result); x != nil {
			accepted++
			try(x, result)
		}
	}
	assert.Greater(t, accepted, 400)
}

// worked is Env.Work in numbers of any size. It is nil for a formula that fails.
func worked(t *testing.T, env model.Env, x model.Operand) *big.Int {
	var n *big.Int
	switch x := x.(type) {
	case *model.Arithmetic:
		a, b, in := worked(t, env, x.X), worked(t, env, x.Y), x.Type.Member.Range()
		if a == nil || b == nil || x.Op != model.BitAnd && (!has(in, a) || !has(in, b)) {
			return nil
		}
		if n = reference(x.Op, a, b); n != nil && !has(in, n) {
			require.True(t, x.Overflows, "%s gives %s", x, n)
			return nil
		}
	case *model.Select:
		holds, ok := env.Test(x.When)
		if n = worked(t, env, map[bool]model.Operand{true: x.Then, false: x.Else}[holds]); !ok || n == nil || !has(x.Type.Member.Range(), n) {
			return nil
		}
	case *model.MemberRef, *model.InnerRef, *model.ContextRef, *model.Literal, *model.Masked, *model.Measure:
		n = exact(env.Value(x))
	}
	if n != nil && !has(model.RangeOf(x), n) {
		t.Fatalf("%s gives %s, which is outside %s", x, n, model.RangeOf(x))
	}
	return n
}

func TestFormulasFailJustWhereAStepLeavesItsType(t *testing.T) {
	r, failures, results := rand.New(rand.NewPCG(3, 3)), 0, 0
	eachFormula(t, r, func(x model.Operand, _ string) {
		for range 20 {
			values := map[*model.Member]model.Num{}
			env := model.Env{Member: func(m *model.Member) model.Num {
				if _, drawn := values[m]; !drawn {
					values[m] = numberIn(r, model.Holdable(m.Type))
				}
				return values[m]
			}}
			got, ok := env.Work(x)
			if want := worked(t, env, x); ok != (want != nil) || ok && got.String() != want.String() {
				t.Fatalf("%s gives %s, %t; want %s", x, got, ok, want)
			}
			if ok {
				results++
			} else {
				failures++
			}
		}
	})
	assert.Greater(t, min(results, failures), 1000)
}

// tree spells a formula with every step in parentheses, and with its type.
func tree(x model.Operand) (text string) {
	model.Inspect(x, func(x model.Operand) {
		if step, ok := x.(*model.Arithmetic); ok {
			text += fmt.Sprint(step.Op, step.Type.Member, " ")
		} else if model.IsFormula(x) {
			text += fmt.Sprintf("%T ", x)
		} else {
			text += x.String() + " "
		}
	}, func(c model.Cond) { text += c.String() + "? " })
	return text
}

func TestAFormulasSpellingReadsBackAsTheSameFormula(t *testing.T) {
	eachFormula(t, rand.New(rand.NewPCG(4, 4)), func(x model.Operand, result string) {
		again := formulaOf(x.String(), result)
		require.NotNil(t, again, x.String())
		require.Equal(t, tree(x), tree(again), x.String())
	})
}

func TestPrecedenceAndRoundingArePythons(t *testing.T) {
	env := model.Env{Member: func(m *model.Member) model.Num {
		return model.Signed(map[string]int64{"a": 7, "b": -2, "on": 1}[m.Name])
	}}
	for text, want := range map[string]int64{
		"a / b": -4, "a % b": -1, "-a / 2": -4, "-a % 4": 1, "b >> 5": -1, "a - 2 - 1": 4, "a + 1 << 2": 32, "a | 8 ^ 12 & 5": 15,
		"a & 6 == 6": 1, "a * b % 5": 1, "1 if a < 0 else 2 if on else 3": 2, "(a > b) + on": 2, "ones(b)": 7, "1 if c == 0 or a / c > 1 else 2": 1,
	} {
		x := formulaOf(text, "i64")
		require.NotNil(t, x, text)
		got, ok := env.Work(x)
		assert.True(t, ok, text)
		assert.Equal(t, model.Signed(want), got, text)
	}
}
