package interp

import "github.com/pktgen/pktgen/internal/model"

// leniency is a decoder's state for the rules of model.Leniency.
type leniency struct {
	strict    bool           // nothing is lenient
	streaming bool           // more input may come, so its end forgives nothing
	lenient   model.Leniency // here
	forgiven  string         // for the next Span
}

// What a lenient reading forgives, as a Span says it.
const (
	leftOut       = "it is left out"
	cutShort      = "the text is cut short"
	noTerminator  = "the terminator is missing"
	earlyNul      = "the text ends at a NUL"
	illFormed     = "the text is ill-formed"
	outsideLimits = "it is outside its limits"
	extraBytes    = "bytes follow the last field"
)

// setLenient returns the state before, so that `defer d.setLenient(d.setLenient(x))` holds for one function.
func (l *leniency) setLenient(lenient model.Leniency) (before model.Leniency) {
	before, l.lenient = l.lenient, lenient && !model.Leniency(l.strict)
	return before
}

func (l *leniency) forgive(what string) {
	if l.forgiven == "" {
		l.forgiven = what
	}
}

// endIsFinal reports whether a lenient item may count on no more bytes coming.
func (d *decoder) endIsFinal() bool { return !d.strict && (d.bounded || !d.streaming) }

// mayEnd reports whether the end may cut what is being read, and then notes that it has.
func (d *decoder) mayEnd(what string) bool {
	if !bool(d.lenient) || !d.endIsFinal() {
		return false
	}
	d.forgive(what)
	return true
}

// cutOff is mayEnd for what would start exactly at the end.
func (d *decoder) cutOff(what string) bool { return d.bitsLeft() == 0 && d.mayEnd(what) }

// numberCutOff is cutOff for a number, which cannot be missing if it takes no bits. The form may be nil.
func (d *decoder) numberCutOff(form model.Form) bool {
	return (!model.IsBitForm(form) || model.Width(form) > 0) && d.cutOff(leftOut)
}

// zeroParts reads a split word that is cut off. The first part's Span says so for all.
func (d *decoder) zeroParts(s *model.Split) {
	for _, part := range s.Parts {
		_ = d.withinMember(part.Name, part.Member, part.Type, func() *Error {
			if part.Member != nil || part.Count != nil {
				d.setPart(part, model.Zero(part.Type), d.pos)
			} else {
				d.note(d.pos, "left out")
			}
			return nil
		})
	}
}

// lastMayBeShort reports whether the last item of a list may take less than its least size.
func (d *decoder) lastMayBeShort(t *model.List) bool {
	return d.endIsFinal() && (bool(d.lenient) || model.Forgives(t.Item))
}
