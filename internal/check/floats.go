package check

import (
	"math"
	"math/bits"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

var double = &model.Float{Bits: 64}

func (c *checker) float(spec *typeSpec, width int) *model.Float {
	t := &model.Float{Bits: width, Form: c.plainForm(model.Scalar{Bits: width})}
	minNode, errorsBefore := spec.take("min"), c.diags.Errors()
	t.Min, t.Max = c.finite(t, "min", minNode), c.finite(t, "max", spec.take("max"))
	if t.Min != nil && t.Max != nil && *t.Min > *t.Max {
		c.errorf(spec.pos, "`min` is greater than `max`")
	}
	if !c.binary() {
		return t
	}
	if !spec.has("step") {
		t.Form = model.Word{Scalar: t.Form.Holds(), Endian: c.endianOption(spec.mapping)}
		for _, key := range []string{"stored", "clamp", "near"} {
			if node := spec.take(key); node != nil {
				c.errorf(node.Pos, "`%s` on a float needs a `step`, which makes it an integer on the wire", key)
			}
		}
		return t
	}
	stepNode, isStored := spec.take("step"), spec.has("stored")
	step, clamp := c.finite(double, "step", stepNode), spec.flag("clamp")
	stored := c.stored(spec.mapping, model.Scalar{Bits: width, Signed: true}, t.Form)
	switch {
	case c.diags.Errors() > errorsBefore:
	case *step <= 0:
		c.errorf(stepNode.Pos, "`step` must be greater than 0")
	case isStored && !stored.Range().Has(model.Num{}):
		c.errorf(stepNode.Pos, "steps are counted from 0, which %s does not hold", stored)
	case isStored:
		t.Form, t.Steps = stored, &model.Steps{Size: *step, Clamp: clamp}
		c.storedSteps(t, spec)
	case t.Min == nil || t.Max == nil:
		c.errorf(stepNode.Pos, "`step` needs `min` and `max`, or an integer such as `stored: i16`")
	default:
		t.Steps = &model.Steps{Size: *step, Origin: *c.finite(double, "min", minNode), Clamp: clamp}
		c.rangedSteps(t, stepNode)
	}
	t.Form = c.ordered(spec, t.Form)
	return t
}

// finite returns nil for no node, and after an error.
func (c *checker) finite(t *model.Float, key string, node *syntax.Node) *float64 {
	if node == nil {
		return nil
	}
	value, ok := interp.ReadValue(t, node, c.diags).(model.FloatValue)
	f := t.Float64(value)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		c.errorf(node.Pos, "`%s` must be a finite number", key)
	} else if ok {
		return &f
	}
	return nil
}

// rangedSteps counts the steps from `min`, in the fewest bytes.
func (c *checker) rangedSteps(t *model.Float, step *syntax.Node) {
	if t.Steps.Round(*t.Min) != 0 { // the float cannot come within a step of the number as it is written
		t.Steps.Origin = *t.Min
	}
	switch last := t.Steps.Round(*t.Max); {
	case last < 1:
		c.errorf(step.Pos, "`step` is so large that every value from `min` to `max` would be sent as `min`")
		t.Steps = nil
	case last > model.MaxSteps:
		c.errorf(step.Pos, "`step` is so small that there are more than 2^51 from `min` to `max`; leave it out")
		t.Steps = nil
	default:
		t.Steps.Allowed.Max = model.Uint(uint64(last))
		t.Form = model.Word{Scalar: model.Scalar{Bits: (bits.Len64(uint64(last)) + 7) / 8 * 8}}
	}
}

// storedSteps counts the steps from zero. A limit that is not given is as far as the integer reaches.
func (c *checker) storedSteps(t *model.Float, spec *typeSpec) {
	held := t.Form.Range().Intersect(model.Range{Min: model.Signed(-model.MaxSteps), Max: model.Signed(model.MaxSteps)})
	least := furthest(t, -1, func(f float64) bool { return t.Steps.Round(f) >= float64(held.Min.Int64()) })
	most := furthest(t, 1, func(f float64) bool { return t.Steps.Round(f) <= float64(held.Max.Int64()) })
	limit := func(stated *float64, otherwise float64, edge *model.Num) *float64 {
		switch {
		case stated == nil:
			return &otherwise
		case *stated < least || *stated > most:
			c.errorf(spec.pos, "%v is outside %v to %v, which is what %s can hold at this step",
				*stated, float64(held.Min.Int64())*t.Steps.Size, float64(held.Max.Int64())*t.Steps.Size, t.Form)
			return &otherwise
		}
		*edge = model.Signed(int64(t.Steps.Round(*stated)))
		return stated
	}
	t.Steps.Allowed = held
	t.Min, t.Max = limit(t.Min, least, &t.Steps.Allowed.Min), limit(t.Max, most, &t.Steps.Allowed.Max)
}

// furthest returns the finite float of a sign that is furthest from zero and fits, as zero and all before it do.
func furthest(t *model.Float, sign float64, fits func(float64) bool) float64 {
	fitting, beyond := model.FloatValue(0), t.Value(math.Inf(1))
	for beyond-fitting > 1 {
		if middle := fitting + (beyond-fitting)/2; fits(sign * t.Float64(middle)) {
			fitting = middle
		} else {
			beyond = middle
		}
	}
	return sign * t.Float64(fitting)
}
