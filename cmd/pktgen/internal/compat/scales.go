package compat

import (
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// In a bits block, and with a step, a number's limits decide how wide it is and what its bits stand for.

// rangeOf returns the form of an integer that is sent as its distance from its least value.
func rangeOf(t model.Type) (model.BitRange, bool) {
	switch form := model.NumberForm(t).(type) {
	case model.BitRange:
		return form, true
	case model.Word, model.Varint, model.BitField, model.Token, *model.Converted, nil:
	}
	return model.BitRange{}, false
}

// sentAs returns the integer type of a number's bits on the wire.
func sentAs(t model.Type) model.Scalar {
	if form, isRange := rangeOf(t); isRange {
		return model.Scalar{Bits: form.Bits}
	}
	return model.NumberForm(t).Holds()
}

// origin returns the value that zero on the wire stands for.
func origin(t *model.Int) model.Num {
	form, _ := rangeOf(t)
	return form.Min.Plus(-t.Offset)
}

func stepsOf(t model.Type) *model.Steps {
	if float, ok := t.(*model.Float); ok {
		return float.Steps
	}
	return nil
}

// rescaling says how a `step` or a `min` makes the same bits stand for other numbers, or returns "".
func rescaling(old, new model.Type) string {
	from, wasInt := old.(*model.Int)
	to, isInt := new.(*model.Int)
	_, wasRange := rangeOf(old)
	_, isRange := rangeOf(new)
	switch was, now := stepsOf(old), stepsOf(new); {
	case wasInt && isInt && (wasRange || isRange) && origin(from) != origin(to):
		return fmt.Sprintf("it counts from %s, not %s", origin(to), origin(from))
	case was == nil || now == nil:
	case was.Size != now.Size:
		return fmt.Sprintf("its step is %v, not %v", now.Size, was.Size)
	case was.Origin != now.Origin:
		return fmt.Sprintf("its steps count from %v, not %v", now.Origin, was.Origin)
	}
	return ""
}

// sameSteps reports whether a float with a step is read as the same one. Its width in code does not matter, if that holds every step.
func sameSteps(from, to *model.Float) bool {
	return from.Steps != nil && to.Steps != nil && rescaling(from, to) == "" &&
		(sentAs(from).Signed == sentAs(to).Signed || convertedOf(from) != nil) && (to.Bits >= from.Bits || !to.IsCoarse())
}

// contrastScales says how a number in a bits block, or with a step, differs in width or scale, and why. Otherwise it returns "".
func contrastScales(x, y *flat.Step) string {
	hasScale := func(s *flat.Step) bool { return s.Packing.InBits || stepsOf(s.Type) != nil }
	if !hasScale(x) && !hasScale(y) || x.Part != nil || y.Part != nil {
		return ""
	}
	old, new := model.NumberForm(x.Type), model.NumberForm(y.Type)
	if old == nil || new == nil || isCoded(old) || isCoded(new) {
		return ""
	}
	cause := rescaling(x.Type, y.Type)
	if x.Size == y.Size {
		return pick(cause == "", "", "now reads the same bits as other numbers: "+cause)
	}
	text := fmt.Sprintf("now takes %d %s, not %d", y.Size, prose.Plural(y.Size, "bit", "bits"), x.Size)
	switch was, now := spellValues(x.Type), spellValues(y.Type); {
	case x.Packing.InBits != y.Packing.InBits:
		cause = pick(y.Packing.InBits, "it is now in a bits block", "it is no longer in a bits block")
	case stepsOf(x.Type) != nil && cause != "":
	case was != now && was != "" && now != "" && (!fillsWidth(x.Type) || !fillsWidth(y.Type)):
		cause = fmt.Sprintf("it may be %s, not %s", now, was)
	default:
		cause = fmt.Sprintf("it is %s, not %s", y.Spell(), x.Spell())
	}
	return text + ": " + cause
}

// fillsWidth reports whether a type is most likely written with its width, as u12 is, and not with limits.
func fillsWidth(t model.Type) bool {
	if steps := stepsOf(t); steps != nil {
		return steps.Origin == 0 && steps.Allowed == sentAs(t).Range()
	}
	number, ok := t.(*model.Int)
	return ok && number.Enum == nil && sentAs(t).Bits > 0 && number.Allowed == sentAs(t).Range()
}

// spellValues gives the range of an integer, or of a float with a step. Otherwise it returns "".
func spellValues(t model.Type) string {
	switch t := t.(type) {
	case *model.Int:
		return t.Allowed.String()
	case *model.Float:
		if t.Steps != nil {
			return t.SpellLimits()
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return ""
}

// compareStepped notes the limits of a float whose steps are the same. A decoder checks only the integer.
func compareStepped(from, to *model.Float, narrowed *Rule, note func(rule *Rule, text string) *change) {
	was, now := from.SpellLimits(), to.SpellLimits()
	text := fmt.Sprintf("may now be %s, not %s", now, was)
	isNarrower := was != now && (*to.Min > *from.Min || *to.Max < *from.Max)
	switch {
	case !to.Steps.Allowed.Covers(from.Steps.Allowed):
		note(narrowed, text)
	case from.Steps.Clamp && !to.Steps.Clamp:
		note(sendingNarrowed, "is no longer clamped, so the encoder refuses a value outside "+now)
	case from.Bits != to.Bits && from.Steps.Allowed == to.Steps.Allowed: // the limits are only rounded anew
	case isNarrower && !to.Steps.Clamp:
		note(sendingNarrowed, text)
	case was != now && !isNarrower:
		note(limitWidened, text)
	case !from.Steps.Clamp && to.Steps.Clamp:
		note(limitWidened, "is now clamped to "+now)
	}
}

// isBoundByNames reports whether a number in a bits block has no limit but the names of its closed enum.
func isBoundByNames(t *model.Int) bool {
	if !t.Closed() || !model.IsBitForm(t.Form) {
		return false
	}
	for _, m := range t.Enum.Members {
		if !t.Allowed.Has(m.Value) {
			return false
		}
	}
	return !t.Enum.Flags || t.Allowed.Covers(model.Range{Max: model.Uint(t.Enum.NamedBits())})
}

// isLimitedByEnum reports whether a number in a bits block has just the range that its enum gives it there.
func isLimitedByEnum(t *model.Int) bool {
	if !t.Closed() {
		return t.Allowed == t.Enum.Base.Range()
	}
	isNamed := func(n model.Num) bool { return n.IsZero() || t.Enum.Takes(n) }
	return isBoundByNames(t) && isNamed(t.Allowed.Min) && isNamed(t.Allowed.Max)
}
