package check

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// term is one operand of a chain of ands or ors, with the nots above it folded in.
type term struct {
	cond    model.Cond
	negated bool
}

// chain returns the terms that c joins with one operator, and whether that is `and`.
func chain(c term) (terms []term, isAnd bool) {
	var x, y model.Cond
	switch cond := c.cond.(type) {
	case *model.Not:
		return chain(term{cond.X, !c.negated})
	case *model.And:
		x, y, isAnd = cond.X, cond.Y, !c.negated
	case *model.Or:
		x, y, isAnd = cond.X, cond.Y, c.negated
	case *model.Compare, *model.Truth, nil:
		return []term{c}, false
	}
	for _, side := range []term{{x, c.negated}, {y, c.negated}} {
		if inner, innerIsAnd := chain(side); len(inner) == 1 || innerIsAnd == isAnd {
			terms = append(terms, inner...)
		} else {
			terms = append(terms, side)
		}
	}
	return terms, isAnd
}

// equality returns the operand that the term tests against a constant with == or !=, and whether it asks for equality.
func (t term) equality() (operand string, equal, ok bool) {
	test, isCompare := t.cond.(*model.Compare)
	if !isCompare || test.Op != model.Equal && test.Op != model.NotEqual {
		return "", false, false
	}
	_, isConstant := test.Y.(*model.Literal)
	return test.X.String(), (test.Op == model.Equal) != t.negated, isConstant
}

func (t term) String() string {
	if !t.negated {
		return t.cond.String()
	}
	if test, ok := t.cond.(*model.Compare); ok {
		return model.Negate(test).String()
	}
	return (&model.Not{X: t.cond}).String()
}

// slip describes a mistake in a condition that go vet would find in the generated code, or returns "".
func slip(c term) string {
	terms, isAnd := chain(c)
	if len(terms) == 1 {
		return ""
	}
	seen, tested := map[string]bool{}, map[string]term{}
	for _, t := range terms {
		if seen[t.String()] {
			return fmt.Sprintf("`%s` is tested twice", t)
		}
		seen[t.String()] = true
		if operand, equal, ok := t.equality(); ok && equal == isAnd {
			first, repeated := tested[operand]
			switch {
			case repeated && isAnd:
				return fmt.Sprintf("`%s` and `%s` never both hold", first, t)
			case repeated:
				return fmt.Sprintf("one of `%s` and `%s` always holds", first, t)
			}
			tested[operand] = t
		}
		if inner := slip(t); inner != "" {
			return inner
		}
	}
	return ""
}
