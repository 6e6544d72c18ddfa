package interp

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// dispatch finds the header that starts b, as model.Dispatch describes.
func (c Codec) dispatch(from model.Direction, b []byte) (*model.Header, *Error) {
	if err := c.checkContext("", 0); err != nil {
		return nil, err
	}
	node := c.Schema.Dispatch(from)
	if node == nil {
		return nil, &Error{Kind: UnknownOpcode, Detail: "this side sends no packets"}
	}
	for node.Header == nil {
		next, err := c.follow(node, headerBytes{b})
		if err != nil {
			if err.Kind == UnknownOpcode {
				err.framedAs = node.Unknown
			}
			return nil, err
		}
		node = next
	}
	return node.Header, nil
}

func (c Codec) follow(node *model.Dispatch, h headerBytes) (*model.Dispatch, *Error) {
	switch {
	case node.When == nil:
		return h.next(node)
	case model.Env{Context: c.Context}.Holds(node.When):
		return node.Then, nil
	case node.Default == nil:
		return nil, &Error{Kind: UnknownOpcode, Detail: "this side sends no packets in this context"}
	}
	return node.Default, nil
}

// headerBytes is input that starts with a header, whose numbers it reads in any order.
type headerBytes struct{ b []byte }

// headerNumber is a number of a header, and the offsets that it lies between.
type headerNumber struct {
	bits       uint64
	start, end int
}

func (h headerBytes) next(node *model.Dispatch) (*model.Dispatch, *Error) {
	if field := node.Length; field != nil {
		length, err := h.length(field)
		if err != nil {
			return nil, err
		}
		start, err := h.offset(node.At)
		if err != nil {
			return nil, err
		}
		if length.isBelow(start + node.Form.Size().Min) {
			if node.Default == nil {
				return nil, headerError(BadValue, field.Name, length.start, "a length of %s leaves no room for %s", length.says, node.Field)
			}
			return node.Default, nil
		}
	}
	n, err := h.number(node.Field, node.At, node.Form)
	if node.MayEnd && err != nil && err.Kind == Truncated && h.endsBefore(node) {
		return node.Default, nil
	}
	if err != nil {
		return nil, err
	}
	bits := n.bits & node.Mask
	byValue := func(c model.DispatchCase, value uint64) int { return cmp.Compare(c.Value, value) }
	if i, found := slices.BinarySearchFunc(node.Cases, bits, byValue); found {
		return node.Cases[i].Next, nil
	}
	if node.Default == nil {
		return nil, headerError(UnknownOpcode, node.Field, n.start, "no packet has 0x%0*X here", 2*(n.end-n.start), n.bits)
	}
	return node.Default, nil
}

// endsBefore reports whether the input is too short for the least of a node's number.
func (h headerBytes) endsBefore(node *model.Dispatch) bool {
	start, err := h.offset(node.At)
	return err != nil || len(h.b) < start+node.Form.Size().Min
}

// statedLength is a length field as read.
type statedLength struct {
	headerNumber
	says      model.Num
	uncounted int // the bytes of the packet that it does not cover
}

// isBelow reports whether the whole packet is smaller than size.
func (l statedLength) isBelow(size int) bool {
	return l.says.Cmp(model.Signed(int64(size-l.uncounted))) < 0
}

func (h headerBytes) length(field *model.HeaderField) (statedLength, *Error) {
	n, err := h.number(field.Name, field.At, field.Form())
	if err != nil {
		return statedLength{}, err
	}
	if field.Part != nil {
		n.bits = field.Part.Extract(n.bits)
	}
	from, err := h.offset(field.Covers.From)
	return statedLength{n, model.Uint(n.bits).Plus(-field.Count().Int.Offset), from + field.Covers.After}, err
}

// packetSize returns the size that a header's length gives the whole packet, and that field. The header is known to take at least width bytes.
func (h headerBytes) packetSize(header *model.Header, width int) (int, statedLength, *Error) {
	length, err := h.length(header.Length)
	if err != nil {
		return 0, length, err
	}
	least := max(max(header.Width.Min, length.end, width)+header.TrailerBytes(), length.uncounted)
	if length.isBelow(least) || length.says.Cmp(model.Signed(int64(model.Unbounded-length.uncounted))) > 0 {
		frame := "header has"
		if len(header.Trailer) > 0 {
			frame = "header and trailer have"
		}
		return 0, length, headerError(BadValue, header.Length.Name, length.start, "%s cannot be the length of a packet whose %s %s", length.says, frame, bytesWord(least))
	}
	size := int(length.says.Int64()) + length.uncounted
	if allowed := header.Length.Count().Int.Allowed; !allowed.Has(length.says) {
		err := headerError(BadValue, header.Length.Name, length.start, "a length of %s is outside %s", length.says, allowed)
		err.Size = size
		return 0, length, err
	}
	return size, length, nil
}

func (h headerBytes) number(name string, at model.Place, form model.Form) (headerNumber, *Error) {
	start, err := h.offset(at)
	if err != nil {
		return headerNumber{}, err
	}
	d := decoder{input: newInput(h.b)}
	d.pos = min(start, len(h.b))
	bits, err := d.number(form)
	if err != nil {
		err.Path, err.Offset = name, start
		if err.Kind == Truncated {
			err.Detail = "the input ends inside the header"
		}
	}
	return headerNumber{bits, start, d.pos}, err
}

// offset finds a place, by reading the numbers before it whose width varies.
func (h headerBytes) offset(at model.Place) (int, *Error) {
	if at.After == nil {
		return at.Offset, nil
	}
	n, err := h.number(at.After.Name, at.After.At, at.After.Form())
	return n.end + at.Offset, err
}

func headerError(kind Kind, field string, offset int, format string, args ...any) *Error {
	return (&place{steps: []step{{name: field}}}).errorf(kind, offset, format, args...)
}
