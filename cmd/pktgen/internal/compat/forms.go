package compat

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/internal/model"
)

// shapeRule returns the rule by which two values or counts differ on the wire, or nil. It does not look into
// items, cases or converted types.
func shapeRule(x, y *flat.Step) *Rule {
	if extentOf(x) != nil || extentOf(y) != nil {
		return runRule(x, y)
	}
	if x.IsCall() || y.IsCall() {
		return pick(x.IsCall() && y.IsCall() && (model.RecordOf(x.Type) == nil) == (model.RecordOf(y.Type) == nil), nil, typeChanged)
	}
	wasConverted, isConverted := convertedOf(x.Type) != nil, convertedOf(y.Type) != nil
	switch old, new := model.NumberForm(x.Type), model.NumberForm(y.Type); {
	case wasConverted != isConverted, !isConverted && (isCoded(old) || isCoded(new)) && old.String() != new.String():
		return formChanged
	case !isConverted && sentAs(x.Type).Bits != sentAs(y.Type).Bits:
		return fieldResized
	case rescaling(x.Type, y.Type) != "":
		return scaleChanged
	case !sameNumber(x.Type, y.Type):
		return typeChanged
	case flat.SameBits(x, y):
		return nil
	case x.Word == nil && y.Word == nil:
		return endianChanged
	}
	return maskChanged
}

// extentOf returns that of a step, or nil. A GUID has one too.
func extentOf(s *flat.Step) *model.Extent { return model.ExtentOf(flat.AsRun(s.Type)) }

// isCoded reports whether a form sends anything but an integer's bits as they are, so that equal widths do not make two forms alike.
func isCoded(form model.Form) bool {
	switch form.(type) {
	case model.Word, model.BitField, model.BitRange, nil:
		return false
	case model.Varint, model.Token, *model.Converted:
		return true
	}
	panic(model.Unhandled{Case: form})
}

// sameNumber reports whether the new type reads each number as the old one does, given the same bits.
func sameNumber(old, new model.Type) bool {
	to, isInt := new.(*model.Int)
	switch from := old.(type) {
	case *model.Int:
		if convertedOf(from) != nil { // its type has a range of its own
			return isInt && origin(from) == origin(to)
		}
		_, isRange := rangeOf(from) // its limits are part of its form
		return isInt && sentAs(from).Signed == sentAs(to).Signed && origin(from) == origin(to) &&
			to.Natural().Covers(pick(isRange, from.Allowed, from.Natural()))
	case *model.Bool:
		if isInt {
			return origin(to).IsZero() && to.Natural().Covers(model.Range{Max: model.Uint(1)})
		}
	case *model.Float:
		if float, isFloat := new.(*model.Float); isFloat && (from.Steps != nil || float.Steps != nil) {
			return sameSteps(from, float)
		}
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return model.SameInCode(old, new)
}

func runRule(x, y *flat.Step) *Rule {
	old, new := extentOf(x), extentOf(y)
	oldGUID, newGUID := guidOf(x), guidOf(y)
	oldText, _ := x.Type.(*model.Text)
	newText, _ := y.Type.(*model.Text)
	switch {
	case old == nil || new == nil || (oldText == nil) != (newText == nil):
		return typeChanged
	case oldGUID != nil && newGUID != nil:
		return pick(oldGUID.Order == newGUID.Order, nil, endianChanged)
	case (oldGUID != nil || newGUID != nil) && (old.Kind != new.Kind || old.N != new.N):
		return typeChanged
	case oldText != nil && oldText.Charset != newText.Charset:
		return encodingChanged
	case oldText != nil && (oldText.Nul != newText.Nul || countsBytes(oldText) != countsBytes(newText)):
		return countChanged
	case old.Kind != new.Kind || old.N != new.N || !bytes.Equal(old.Terminator, new.Terminator):
		return countChanged
	case !keepsSentinels(old, new):
		return countChanged
	}
	return nil
}

func guidOf(s *flat.Step) *model.GUID {
	guid, _ := s.Type.(*model.GUID)
	return guid
}

func countsBytes(t *model.Text) bool { return t.CountsBytes && t.Charset.Unit() > 1 }

// keepsSentinels reports whether each count means what it did. A new sentinel must be a count that was never written.
func keepsSentinels(old, new *model.Extent) bool {
	for _, was := range old.Sentinels {
		if !slices.ContainsFunc(new.Sentinels, func(s model.Sentinel) bool { return s.Value == was.Value }) {
			return false
		}
	}
	for _, now := range new.Sentinels {
		known := false
		for _, was := range old.Sentinels {
			if sameName(was.Member.Name, now.Member.Name) && was.Value != now.Value {
				return false
			}
			known = known || was.Value == now.Value
		}
		if !known && old.Count.Int.Allowed.Has(now.Value) {
			return false
		}
	}
	return true
}

// newSentinel returns a count that was a length and is now a sentinel, or nil.
func newSentinel(x, y *flat.Step) *model.Num {
	for i := range y.Sentinels {
		if value := model.ExtentOf(y.Type).Sentinels[i].Value; model.ExtentOf(x.Type) != nil && sentinelIndex(x, value) < 0 {
			return &value
		}
	}
	return nil
}

func sentinelIndex(s *flat.Step, value model.Num) int {
	if len(s.Sentinels) == 0 {
		return -1
	}
	return slices.IndexFunc(model.ExtentOf(s.Type).Sentinels, func(s model.Sentinel) bool { return s.Value == value })
}
