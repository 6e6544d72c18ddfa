package lower

import "github.com/pktgen/pktgen/internal/model"

// A printer knows a GUID as two Uint64 halves, which are its text read as two numbers.

// guidWords returns the words in which the first half is sent.
func guidWords(t *model.GUID) []model.Word {
	if t.Order.IsBig() {
		return []model.Word{wordOf(8, model.Big)}
	}
	return []model.Word{wordOf(4, model.Little), wordOf(2, model.Little), wordOf(2, model.Little)}
}

func (r reader) guid(t *model.GUID, target Expr) []Op {
	var high Expr
	offset := 0
	for _, word := range guidWords(t) {
		high = join("|", high, shift(As(Load{word, here(offset)}, Uint64), "<<", 64-8*offset-word.Scalar.Bits))
		offset += word.Bytes()
	}
	value := apply(GUIDOf, TypeOf(t), high, Load{wordOf(8, model.Big), here(offset)})
	return run(Cell{Size: model.GUIDSize, Site: r.site(nil), Body: do(&Set{target, value})})
}

func (w writer) guid(t *model.GUID, value Expr) (ops []Op) {
	high, below := w.local("high", Uint64), 64
	ops = do(&Let{high, apply(GUIDHigh, Uint64, value)})
	for _, word := range guidWords(t) {
		below -= word.Scalar.Bits
		ops = append(ops, w.putNumber(word, shift(high, ">>", below))...)
	}
	return append(ops, w.putNumber(wordOf(8, model.Big), apply(GUIDLow, Uint64, value))...)
}
