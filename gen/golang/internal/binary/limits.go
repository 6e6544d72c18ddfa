package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// countPast returns the condition that a count which has been read is outside some limits, or nil if it cannot be.
func countPast(c *model.Count, count typed, limits model.Range) *jen.Statement {
	return spell.Outside(count.code, c.Int.Decoded(), limits)
}

// checkLimits refuses a number that has been read into value, unless the reading is lenient.
func (r *reader) checkLimits(t model.Type, value, place spell.Expr, path string) {
	if past, mustBe := spell.PastLimits(t, value, (*model.Int).Natural); past != nil && !r.lenient {
		r.failIf(past, spell.Apply("outOfRange", jen.Lit(path), value(), jen.Lit(mustBe)).Dot("readAt").Call(place()))
	}
}

// checkCount refuses a count that is outside its limits, unless it is a sentinel, which it then replaces by zero.
func (r *reader) checkCount(c *model.Count, sentinels []model.Sentinel, place spell.Expr, path string) {
	count, limits := r.counts[c], c.Int.Reads(c.Lenient || model.Leniency(r.lenient))
	r.unlessSentinel(sentinels, count, func() {
		if past := countPast(c, count, limits); past != nil {
			r.failIf(past, spell.Apply("wrongLength", jen.Lit(path), count.code(), jen.Lit(limits.String())).Dot("readAt").Call(place()))
		}
	})
}

// checkNumber refuses a number that is about to be written.
func (w *writer) checkNumber(t model.Type, value spell.Expr, path string) {
	if past, mustBe := spell.PastLimits(t, value, spell.AnyInCode); past != nil {
		w.failIf(past, spell.Apply("outOfRange", jen.Lit(path), value(), jen.Lit(mustBe)))
	}
}
