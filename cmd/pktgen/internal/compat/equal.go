package compat

import (
	"reflect"

	"github.com/pktgen/pktgen/internal/model"
)

// equality finds the parts of two models that are the same throughout, and so need no reasoning.
// It goes by reflection, so that whatever the model gains is compared without being listed here.
type equality struct {
	known   map[[2]any]bool // by pairs of pointers
	assumed [][2]any        // those of known that rest on a pair which is still being compared
}

// equal compares two types or packets, with all that they hold.
func (e *equality) equal(old, new any) bool {
	same := e.values(reflect.ValueOf(old), reflect.ValueOf(new))
	for _, pair := range e.assumed {
		if !same && e.known[pair] {
			delete(e.known, pair)
		}
	}
	e.assumed = e.assumed[:0]
	return same
}

func (e *equality) values(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
		return !x.IsValid() && !y.IsValid()
	}
	switch kind := x.Kind(); {
	case x.Type() == reflect.TypeFor[model.Decl]():
		return x.FieldByName("Name").Equal(y.FieldByName("Name"))
	case x.Type() == reflect.TypeFor[model.Breaks](), x.Type() == reflect.TypeFor[[]*model.Example](): // neither adds to a layout
		return true
	case kind == reflect.Interface:
		return e.values(x.Elem(), y.Elem())
	case kind == reflect.Pointer:
		return e.pointers(x, y)
	case kind == reflect.Struct:
		return e.all(x.NumField(), x.Field, y.Field)
	case kind == reflect.Slice:
		return x.Len() == y.Len() && e.all(x.Len(), x.Index, y.Index)
	}
	return x.Comparable() && x.Equal(y)
}

func (e *equality) all(n int, x, y func(int) reflect.Value) bool {
	for i := range n {
		if !e.values(x(i), y(i)) {
			return false
		}
	}
	return true
}

func (e *equality) pointers(x, y reflect.Value) bool {
	pair := [2]any{x.Interface(), y.Interface()}
	if old, ok := pair[0].(*model.ContextVar); ok { // its default and its range have findings of their own
		new := pair[1].(*model.ContextVar)
		return old.Name == new.Name && e.values(reflect.ValueOf(old.Type), reflect.ValueOf(new.Type))
	}
	if _, met := e.known[pair]; !met {
		e.known[pair], e.assumed = true, append(e.assumed, pair) // so that a tree leads back to an answer
		e.known[pair] = e.values(x.Elem(), y.Elem())
	}
	return e.known[pair]
}
