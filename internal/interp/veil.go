package interp

// veil takes the bytes out of the spans of a bits block that share one with a secret.
// The secret may come after its neighbour, so a span waits until the decoder has left its last byte.
type veil struct {
	trace     func(Span)
	waiting   []Span
	secretEnd int // after the last byte of the latest secret
}

// veiled runs read with such a trace.
func (d *decoder) veiled(read func() *Error) *Error {
	v := veil{trace: d.trace}
	d.trace = v.add
	err := read()
	d.trace = v.trace
	for _, span := range v.waiting {
		if err != nil && span.InBits { // what is unread of its last byte may be a secret
			span.Bytes = nil
		}
		v.trace(span)
	}
	return err
}

func (v *veil) add(span Span) {
	for len(v.waiting) > 0 && v.waiting[0].Offset+v.waiting[0].Size <= span.Offset {
		v.trace(v.waiting[0])
		v.waiting = v.waiting[1:]
	}
	if span.Secret && span.Size > 0 {
		v.secretEnd = span.Offset + span.Size
		for i := range v.waiting {
			v.waiting[i].Bytes = nil
		}
	}
	if span.Offset < v.secretEnd {
		span.Bytes = nil
	}
	v.waiting = append(v.waiting, span)
}
