package model

import "math"

// MaxSteps bounds the integer of a float with a step, either way from zero. Up to here, adding a half is exact.
const MaxSteps = 1 << 51

// Steps says that a float is sent as an integer, in the float's Form. The float then has both a Min and a Max,
// which are the least and the greatest value whose integer is Allowed.
//
// All arithmetic is in 64-bit floats, with no fused operation. An encoder checks the limits, or with Clamp takes the
// nearer one for any value but NaN, and then sends floor((value - Origin) / Size + 0.5). A decoder checks the integer.
// Its value is Origin + integer * Size, rounded to the float's width and, if the integer is Allowed, kept within the limits.
type Steps struct {
	Size, Origin float64
	Allowed      Range
	Clamp        bool
}

// Round returns the integer for a value, whatever the limits.
func (s *Steps) Round(f float64) float64 { return math.Floor(float64((f-s.Origin)/s.Size) + 0.5) }

// Integer returns the type of the integer that is sent for a float with Steps.
func (t *Float) Integer() *Int { return &Int{Member: I64, Form: t.Form, Allowed: t.Steps.Allowed} }

// Quantize returns the integer that an encoder sends for a value, or false if it refuses that.
func (t *Float) Quantize(f float64) (int64, bool) {
	if t.Steps.Clamp {
		f = min(max(f, *t.Min), *t.Max)
	}
	if !t.Takes(f) {
		return 0, false
	}
	return int64(t.Steps.Round(f)), true
}

// OnGrid returns the value of an integer, whatever the limits.
func (t *Float) OnGrid(n int64) float64 {
	return t.Float64(t.Value(t.Steps.Origin + float64(float64(n)*t.Steps.Size)))
}

// Dequantize returns the value that a decoder gives for an integer.
func (t *Float) Dequantize(n int64) FloatValue {
	f := t.OnGrid(n)
	switch {
	case !t.Steps.Allowed.Has(Signed(n)):
	case f < *t.Min:
		f = *t.Min
	case f > *t.Max:
		f = *t.Max
	}
	return t.Value(f)
}

// ClampsZero reports whether an encoder sends a limit in place of 0.
func (t *Float) ClampsZero() bool { return t.Steps.Clamp && !t.Takes(0) }

// IsCoarse reports whether the float may be too narrow to tell all its steps apart. Otherwise
// each integer that is decoded is encoded as the same again.
func (t *Float) IsCoarse() bool {
	const margin = 8 // for the roundings on the way there and back
	largest := max(math.Abs(*t.Min), math.Abs(*t.Max), math.Abs(t.Steps.Origin))
	return margin*(t.Float64(t.Value(largest)+1)-largest) > t.Steps.Size
}

// WithSteps returns t if it is a float with Steps, and otherwise nil.
func WithSteps(t Type) *Float {
	if float, ok := t.(*Float); ok && float.Steps != nil {
		return float
	}
	return nil
}

// SteppedFloats returns the floats with Steps in a record and in all that it needs, in any order.
func (r *Record) SteppedFloats() (floats []*Float) {
	usage := NewUsage()
	usage.AddRecord(r)
	for r := range usage.Records {
		Walk(r.Items, func(item Item) {
			if field, ok := item.(*Field); ok {
				WalkType(field.Type, func(t Type) {
					if float, ok := t.(*Float); ok && float.Steps != nil {
						floats = append(floats, float)
					}
				})
			}
		})
	}
	return floats
}
