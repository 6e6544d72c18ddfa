package interp

import "github.com/pktgen/pktgen/internal/model"

// Faults are liberties that an encoder takes, so that tests can hand decoders what careless peers send.
type Faults struct {
	VarintPadding int  // the bytes to add to each varint, as far as its width allows
	AnyDepth      bool // a tree may pass its maxDepth
	AnySize       bool // a packet may pass its maxSize
	// Exceed, if set, is the type of a number or count for which there is a [model.Outside]. That is written in place of each.
	Exceed model.Type
	// Block, if set, edits each packet's body, sized block and zlib block, the inner ones first, before
	// it is measured, summed or compressed. In MessagePack the only block is what LZ4 would compress.
	Block func([]byte) []byte
}

func (f Faults) edited(block []byte) []byte {
	if f.Block == nil {
		return block
	}
	return f.Block(block)
}

// appendNumber appends a number that stands alone, with the padding that is asked for.
func (f Faults) appendNumber(dst []byte, form model.Form, bits uint64) []byte {
	start := len(dst)
	dst = appendNumber(dst, form, bits)
	switch form.(type) {
	case model.Word, model.BitField, model.BitRange, model.Token, *model.Converted:
	case model.Varint:
		for range min(f.VarintPadding, form.Size().Max-(len(dst)-start)) {
			dst[len(dst)-1] |= 0x80
			dst = append(dst, 0)
		}
	}
	return dst
}
