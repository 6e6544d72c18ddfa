// Package sample has a comment on each line that casecheck must refuse, with words of its message.
package sample

import "github.com/pktgen/pktgen/internal/model"

func comparisons(a, b model.Extent, c model.Charset, order model.Endian) []bool {
	const alias = model.ToEnd
	return []bool{
		a.Kind == model.Fixed,   // want: model.ExtentKind is compared
		model.Counted != a.Kind, // want: model.ExtentKind is compared
		a.Kind == alias,         // want: model.ExtentKind is compared
		a.Kind == 0,             // want: model.ExtentKind is compared
		c >= model.UTF16BE,      // want: model.Charset is compared
		a.Kind == b.Kind,
		a.IsFixed(),
		order == model.Little,
	}
}

func indexes(s model.Span, byKey map[model.Span]string, byIndex [3]string) []string {
	return []string{
		byIndex[s], // want: model.Span is an index
		byKey[s],
	}
}

func isVarint(form model.Form) bool {
	_, ok := form.(model.Varint) // want: one model.Form is singled out
	return ok
}

func isNumber(t model.Type) bool {
	_, isInt := t.(*model.Int)
	_, isFloat := t.(*model.Float) // want: t is tested for several cases
	return isInt || isFloat
}

func depth(t model.Type) int {
	if list, ok := t.(*model.List); ok { // want: depth calls itself
		return 1 + depth(list.Item)
	}
	return 0
}

func leaves(x model.Operand) (n int) {
	var walk func(model.Operand)
	walk = func(x model.Operand) {
		if masked, ok := x.(*model.Masked); ok { // want: walk calls itself
			walk(masked.X)
			walk(masked.Y)
			return
		}
		n++
	}
	walk(x)
	return n
}

func areUnions(a, b model.Type) bool {
	_, first := a.(*model.Union)
	_, second := b.(*model.Union)
	return first && second
}

func sameShape(a, b model.Cond) bool {
	switch a := a.(type) {
	case *model.Not:
		other, ok := b.(*model.Not)
		return ok && sameShape(a.X, other.X)
	case *model.Truth:
		_, ok := b.(*model.Truth)
		return ok
	case *model.Compare, *model.And, *model.Or:
	}
	return false
}
