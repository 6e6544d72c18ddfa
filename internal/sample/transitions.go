package sample

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Transition is some changes, and a struct before and after Apply. Unless they are refused, Diff gives them.
type Transition struct {
	Name              string
	From, To, Changes *model.StructValue
	RefusedAt         string // the path in Apply's error, or empty
}

// Transitions returns a few short ones for emitted tests. As far as a bounded search finds a way, each member
// changes in one and stays in another, each near form is taken and passed over, and each that can be is refused.
func Transitions(s *model.Schema, changes *model.Record) (all []Transition) {
	r, of, seen := rand.New(rand.NewPCG(1, 1)), changes.Changes.Of, map[string]bool{}
	add := func(t Transition, ways ...string) {
		if !slices.ContainsFunc(ways, func(way string) bool { return !seen[way] }) {
			return
		}
		for _, way := range ways {
			seen[way] = true
		}
		t.Name = fmt.Sprint("sample ", len(all)+1)
		all = append(all, t)
	}
	values := Branches(s, Alone(of))
	for i := 0; len(values) > 0 && i < maxFruitless+4*len(values) && len(all) < maxRefusals; i++ {
		first := values[i%len(values)]
		second, ok := firstValid(r, s, Alone(of), first.Context, true)
		if !ok {
			second = first
		}
		move := moveTowards(r, s, changes, first, second)
		news := Diff(changes, move.From, move.To)
		if to, err := Apply(changes, news, move.From); err == nil && model.EqualValues(to, move.To) {
			add(Transition{From: move.From, To: move.To, Changes: news}, waysOf(changes.Changes, news, "")...)
		}
	}
	for _, value := range values[:min(len(values), 1)] {
		for _, t := range overshoots(changes, inCode(of, unwrapped(value.Value))) {
			var fault *interp.Error
			if _, err := Apply(changes, t.Changes, t.From); errors.As(err, &fault) && len(all) < 2*maxRefusals {
				t.To, t.RefusedAt = t.From, fault.Path
				add(t, "refused "+fault.Path)
			}
		}
	}
	return all
}

// waysOf spells how each member changes.
func waysOf(changes *model.Changes, news *model.StructValue, path string) (ways []string) {
	for _, c := range changes.Members {
		ways = append(ways, fmt.Sprintf("%s%s %t %t", path, c.Of.Name, isSet(news, c.Changed), isSet(news, c.Near)))
		if c.Inner() != nil && isSet(news, c.Changed) {
			ways = append(ways, waysOf(c.Inner(), news.Members[c.Value.Index].(*model.StructValue), path+c.Of.Name+".")...)
		}
	}
	return ways
}

// overshoots puts each number with `near` in turn at its upper limit, with changes that add one to it.
func overshoots(changes *model.Record, v *model.StructValue) (all []Transition) {
	for _, c := range changes.Changes.Members {
		add := func(from model.Value) *model.StructValue {
			t := Transition{From: &model.StructValue{Members: slices.Clone(v.Members)}, Changes: model.NewStruct(changes)}
			t.From.Members[c.Of.Index], t.Changes.Members[c.Changed.Index] = from, model.BoolValue(true)
			all = append(all, t)
			return t.Changes
		}
		if c.Near != nil && len(all) < maxRefusals {
			news := add(upperLimit(c.Type))
			news.Members[c.Near.Index], news.Members[c.By.Index] = model.BoolValue(true), model.Signed(1)
		}
		if c.Inner() != nil && len(all) < maxRefusals {
			for _, inner := range overshoots(model.RecordOf(c.Value.Type), v.Members[c.Of.Index].(*model.StructValue)) {
				add(inner.From).Members[c.Value.Index] = inner.Changes
			}
		}
	}
	return all
}

func upperLimit(t model.Type) model.Value {
	if float, ok := t.(*model.Float); ok {
		return float.Dequantize(float.Steps.Allowed.Max.Int64())
	}
	return t.(*model.Int).Allowed.Max
}
