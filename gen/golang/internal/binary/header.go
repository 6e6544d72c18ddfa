package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// isPlain reports whether a header is whole words at fixed offsets, with no trailer. A decoder
// checks such a header together with the first fields, and leaves its faults to wire's tables.
func isPlain(h *model.Header) bool {
	return h.Width.Fixed() && len(h.Trailer) == 0 && !slices.ContainsFunc(h.Fields, func(field *model.HeaderField) bool {
		_, isSplit := field.Item.(*model.Split)
		return isSplit
	})
}

// uncounted returns the bytes of a packet that its length leaves out, if every varint in the header has its least size.
func uncounted(length *model.HeaderField) int {
	return length.Covers.From.Least() + length.Covers.After
}

// countsItself reports whether a length is a varint whose own bytes are a part of what it says.
func countsItself(length *model.HeaderField) bool {
	return !length.Width.Fixed() && length.Covers.Of == model.OfPacket
}

// statedSize returns the size of the packet that starts b, whose header is plain.
func statedSize(length *model.HeaderField) typed {
	t := length.Count().Int
	return loadWord(spell.Buffer, length.At.Offset, t.Form.(model.Word)).to(countType(t)).plus(int64(uncounted(length)) - t.Offset)
}

// offsetIn returns the offset in a slice of a place in a header that is all there. The header starts at start, or at 0 with nil.
func offsetIn(slice, start spell.Expr, place model.Place) *jen.Statement {
	switch {
	case place.After != nil:
		return plus(spell.Apply("varintEnd", slice(), offsetIn(slice, start, place.After.At)), int64(place.Offset))
	case start == nil:
		return jen.Lit(place.Offset)
	}
	return plus(start(), int64(place.Offset))
}

// lengthBytes returns the length field of a packet of this size whose header is plain, or nil if it cannot say so.
func lengthBytes(h *model.Header, size int) []byte {
	t, length := h.Length.Count().Int, model.Signed(int64(size-uncounted(h.Length)))
	if !t.Allowed.Has(length) {
		return nil
	}
	word := t.Form.(model.Word)
	return word.Endian.Append(nil, length.Plus(t.Offset).Bits(), word.Bytes())
}

// constantLength returns the length field of a packet whose header is plain and whose size never varies, or nil.
func constantLength(h *model.Header) []byte {
	if !isPlain(h) || !h.Packet.Size.Fixed() {
		return nil
	}
	return lengthBytes(h, h.Width.Min+h.Packet.Size.Min)
}
