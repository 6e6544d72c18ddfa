package sample

import (
	"math/big"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Diff and Apply are the reference for the methods that model.Changes describes. They share nothing with the back ends.
// Their results have no absent member, as generated types hold them.

// Diff returns the value of a struct of changes that leads from one value to another.
func Diff(changes *model.Record, from, to *model.StructValue) *model.StructValue {
	of := changes.Changes.Of
	return diff(changes, inCode(of, from), inCode(of, to), false)
}

// inCode returns a copy of v in which absent members are zero.
func inCode(r *model.Record, v *model.StructValue) *model.StructValue {
	return newSpoiler(nil).record(r, v)
}

// diff sends all of to if whole is set.
func diff(changes *model.Record, from, to *model.StructValue, whole bool) *model.StructValue {
	news := inCode(changes, model.NewStruct(changes))
	for _, c := range changes.Changes.Members {
		if c.Comes && !envOf(to).Holds(c.When) {
			continue
		}
		before, after := from.Members[c.Of.Index], to.Members[c.Of.Index]
		whole := whole || c.Comes && !envOf(from).Holds(c.When)
		if c.Inner() != nil {
			inner := diff(model.RecordOf(c.Value.Type), before.(*model.StructValue), after.(*model.StructValue), whole)
			if slices.ContainsFunc(c.Inner().Members, func(c *model.Change) bool { return isSet(inner, c.Changed) }) {
				news.Members[c.Changed.Index], news.Members[c.Value.Index] = model.BoolValue(true), inner
			}
			continue
		}
		if float := model.WithSteps(c.Type); float != nil && float.ClampsZero() && before != after {
			whole = whole || float.Float64(before.(model.FloatValue)) == 0
		}
		if !whole && model.EqualValues(quantized.of(c.Type, before), quantized.of(c.Type, after)) {
			continue
		}
		news.Members[c.Changed.Index] = model.BoolValue(true)
		if by, ok := nearDifference(c, before, after); ok && !whole {
			news.Members[c.Near.Index], news.Members[c.By.Index] = model.BoolValue(true), by
		} else {
			news.Members[c.Value.Index] = decoded.of(c.Type, after)
		}
	}
	return news
}

func isSet(v *model.StructValue, flag *model.Member) bool {
	return flag != nil && v.Members[flag.Index] == model.BoolValue(true)
}

// envOf is for conditions that read only a struct's own members.
func envOf(v *model.StructValue) model.Env {
	get := func(m *model.Member) model.Value { return v.Members[m.Index] }
	return model.Env{Whole: get, Member: func(m *model.Member) model.Num { return model.NumOf(get(m)) }}
}

func nearDifference(c *model.Change, before, after model.Value) (model.Num, bool) {
	if c.Near == nil {
		return model.Num{}, false
	}
	x, y := integerOf(c.Type, before), integerOf(c.Type, after)
	if x == nil || y == nil {
		return model.Num{}, false
	}
	if received := integerOf(c.Type, decoded.of(c.Type, before)); received.Cmp(x) != 0 {
		return model.Num{}, false
	}
	return numWithin(y.Sub(y, x), c.By.Type.(*model.Int).Allowed)
}

// integerOf returns the integer of a number that may have `near`, or nil if the value cannot be sent.
func integerOf(t model.Type, v model.Value) *big.Int {
	n, ok := quantized.of(t, v).(model.Num)
	if integer, isInt := t.(*model.Int); !ok || isInt && !integer.Takes(n) {
		return nil
	}
	return exact(n)
}

func exact(n model.Num) *big.Int {
	if n.Negative() {
		return big.NewInt(n.Int64())
	}
	return new(big.Int).SetUint64(n.Bits())
}

func numWithin(n *big.Int, limits model.Range) (model.Num, bool) {
	switch {
	case n.Cmp(exact(limits.Min)) < 0 || n.Cmp(exact(limits.Max)) > 0:
		return model.Num{}, false
	case n.Sign() < 0:
		return model.Signed(n.Int64()), true
	}
	return model.Uint(n.Uint64()), true
}

// movedBy returns a number with a difference added to its integer, or false if that leads from or to a value outside the limits.
func movedBy(t model.Type, v model.Value, by model.Num) (model.Value, bool) {
	n := integerOf(t, v)
	if n == nil {
		return nil, false
	}
	n.Add(n, exact(by))
	if float, ok := t.(*model.Float); ok {
		sum, ok := numWithin(n, float.Steps.Allowed)
		return float.Dequantize(sum.Int64()), ok
	}
	return numWithin(n, t.(*model.Int).Allowed)
}

// Apply returns v with some changes made, or the error for which they are refused. That has only a kind and a path.
func Apply(changes *model.Record, news, v *model.StructValue) (*model.StructValue, error) {
	v = inCode(changes.Changes.Of, v)
	path := apply(changes.Changes, inCode(changes, news), v)
	if path == nil {
		path = withoutArm(changes.Changes.Of.InBits.Items, v)
	}
	if path != nil {
		return nil, &interp.Error{Kind: interp.BadValue, Path: strings.Join(path, "."), Offset: -1}
	}
	return v, nil
}

// apply returns the path of a difference that it refuses, or nil.
func apply(changes *model.Changes, news, v *model.StructValue) []string {
	for _, c := range changes.Members {
		place, value := &v.Members[c.Of.Index], news.Members[c.Value.Index]
		switch {
		case !isSet(news, c.Changed):
		case c.Inner() != nil:
			if path := apply(c.Inner(), value.(*model.StructValue), (*place).(*model.StructValue)); path != nil {
				return under(c.Of.Name, path)
			}
		case isSet(news, c.Near):
			var ok bool
			if *place, ok = movedBy(c.Type, *place, news.Members[c.By.Index].(model.Num)); !ok {
				return []string{c.Of.Name}
			}
		default:
			*place = value
		}
	}
	clearAbsent(changes, v)
	return nil
}

// clearAbsent clears the members that a value's own conditions leave out.
func clearAbsent(changes *model.Changes, v *model.StructValue) {
	for _, c := range changes.Members {
		if !envOf(v).Holds(c.When) {
			v.Members[c.Of.Index] = newSpoiler(nil).clone(c.Of.Type, nil)
		}
	}
}

// withoutArm returns the path of a choice that refuses a value, whatever the context, or nil. It does not
// look into lists, unions or nullable values.
func withoutArm(items []model.Item, v *model.StructValue) (path []string) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			if inner, ok := item.Type.(*model.Struct); ok {
				path = under(item.Name, withoutArm(inner.Items(), v.Members[item.Member.Index].(*model.StructValue)))
			}
		case *model.Bits:
			path = withoutArm(item.Items, v)
		case *model.Choice:
			if slices.ContainsFunc(item.Arms, func(arm *model.Arm) bool { return model.ReadsContext(arm.When) }) {
				continue
			}
			arm := envOf(v).Take(item)
			if arm == nil {
				return []string{item.Name}
			}
			path = withoutArm(arm.Items, v)
		case *model.Const, *model.Count, *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
		}
		if path != nil {
			return path
		}
	}
	return nil
}

// under puts a name before a path that is not nil.
func under(name string, path []string) []string {
	if path == nil {
		return nil
	}
	return append([]string{name}, path...)
}
