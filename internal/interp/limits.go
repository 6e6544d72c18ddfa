package interp

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// pastLimits says how a number is outside the limits of its type. It is empty for one that is not, and for any other value.
func pastLimits(t model.Type, v model.Value) string {
	switch t := t.(type) {
	case *model.Int:
		switch n := v.(model.Num); {
		case !t.Allowed.Has(n):
			return fmt.Sprintf("%s is outside %s", n, t.Allowed)
		case t.Takes(n):
		case t.Enum.Flags:
			return fmt.Sprintf("0x%X has bits with no name in %s, which is closed", n.Bits(), t.Enum.Name)
		default:
			return fmt.Sprintf("%s has no name in %s, which is closed", n, t.Enum.Name)
		}
	case *model.Float:
		switch f := t.Float64(v.(model.FloatValue)); {
		case t.Takes(f):
		case t.Min == nil || t.Max != nil && f > *t.Max:
			return fmt.Sprintf("%v is not at most %v", f, *t.Max)
		default:
			return fmt.Sprintf("%v is not at least %v", f, *t.Min)
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return ""
}

// unforgiven is pastLimits, unless this reading is lenient.
func (l *leniency) unforgiven(t model.Type, v model.Value) string {
	fault := pastLimits(t, v)
	if fault != "" && l.lenient {
		l.forgive(outsideLimits)
		return ""
	}
	return fault
}

// checkLimits refuses a number that began at start and is outside its limits.
func (d *decoder) checkLimits(t model.Type, v model.Value, start int) *Error {
	if fault := d.unforgiven(t, v); fault != "" {
		return d.fail(BadValue, start, "%s", fault)
	}
	return nil
}

// checkCount is checkLimits for the count of what begins at start.
func (d *decoder) checkCount(c *model.Count, n model.Num, start int) *Error {
	lenient := d.lenient || c.Lenient && !model.Leniency(d.strict)
	mayBeCutOff := n.IsZero() && bool(lenient)
	if reads := c.Int.Reads(lenient); !reads.Has(n) && !mayBeCutOff {
		return d.fail(BadValue, start, "a length of %s is outside %s", n, reads)
	}
	if !c.Int.Allowed.Has(n) {
		d.forgive(outsideLimits)
	}
	return nil
}
