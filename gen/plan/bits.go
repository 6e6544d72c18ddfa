package plan

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Piece is one run of a part's bits. In the value they are word & Mask >> InWord << InValue.
type Piece struct {
	Mask    uint64 // in the word
	Width   int    // in bits
	InWord  int    // the bits of the word below the piece
	InValue int    // the bits of the value below the piece
}

// Pieces returns the runs of a part, from the value's highest bits down.
func Pieces(part *model.Part) []Piece {
	pieces := make([]Piece, len(part.Masks))
	below := 0
	for i, mask := range slices.Backward(part.Masks) {
		pieces[i] = Piece{mask, bits.OnesCount64(mask), bits.TrailingZeros64(mask), below}
		below += pieces[i].Width
	}
	return pieces
}

// AtTop reports whether a word of wordBits has nothing above the piece, so that a shift needs no mask.
func (p Piece) AtTop(wordBits int) bool { return p.InWord+p.Width == wordBits }

// PartMask returns all the bits of a word that a part takes.
func PartMask(part *model.Part) uint64 { return part.Place(^uint64(0)) }

// ConstantBits returns a split word with its constant parts in place, and zeros elsewhere.
func ConstantBits(s *model.Split) (word uint64) {
	for _, part := range s.Parts {
		if part.Const != nil {
			word |= part.Place(*part.Const)
		}
	}
	return word
}

// IsPadding reports whether a decoder has no use for any part of a split word.
func IsPadding(s *model.Split) bool {
	return !slices.ContainsFunc(s.Parts, func(part *model.Part) bool { return part.Type != nil })
}

// ItemBits returns the bits that each item of a packed list takes.
func ItemBits(t *model.List) int { return t.Item.(*model.Int).Form.Holds().Bits }

// PrefixBits returns the bits that a packed list's count takes before its items.
func PrefixBits(t *model.List) int {
	if count := t.Extent.Count; count != nil && !count.Apart {
		return count.Int.Form.Holds().Bits
	}
	return 0
}
