package interp

import (
	"github.com/pierrec/lz4/v4"
)

// MessagePack-CSharp's two forms of a compressed message.
const (
	lz4Block      = 99 // the extension holds the inflated size, and then one block
	lz4BlockArray = 98 // an array: the extension holds each block's inflated size, and the blocks follow it as binary data
)

const (
	minCompressed = 64  // the library leaves a shorter message plain
	maxLZ4Ratio   = 255 // one byte of a block never gives more
)

// compressed returns a message as an Lz4Block, or as it is if that gains nothing.
func compressed(plain []byte) []byte {
	if len(plain) < minCompressed {
		return plain
	}
	var compressor lz4.Compressor
	block := make([]byte, lz4.CompressBlockBound(len(plain)))
	n, _ := compressor.CompressBlock(plain, block) // it cannot fail with that much room
	var size, whole packer
	size.coded(0xD2, uint64(len(plain)), 4)
	whole.extension(lz4Block, append(size.b, block[:n]...))
	if len(whole.b) >= len(plain) {
		return plain
	}
	return whole.b
}

// compressedBlock is one LZ4 block, and the size that is stated for it.
type compressedBlock struct {
	data []byte
	size int
}

// inflate goes on in the inflated bytes, if the message is compressed.
func (u *unpacker) inflate() *Error {
	extension, count, found := u.findLZ4()
	if !found {
		u.pos = 0
		return nil
	}
	if !u.schema.LZ4 {
		return u.errorf(BadValue, 0, "the message is compressed with LZ4 (extension %d); add `compression: lz4` to the schema", extension.data[0])
	}
	blocks, total, err := u.blocks(extension, count)
	if err != nil {
		return err
	}
	plain := make([]byte, 0, total)
	for _, block := range blocks {
		end := len(plain) + block.size
		if n, err := lz4.UncompressBlock(block.data, plain[len(plain):end:end]); err != nil || n != block.size {
			return u.damagedBlock(block)
		}
		plain = plain[:end]
	}
	u.noteOpaque(0, "LZ4 of "+bytesWord(total))
	u.b, u.pos, u.inflated = plain, 0, true
	return nil
}

// findLZ4 reads up to the end of the extension that marks a compressed message, and returns how many blocks that has.
func (u *unpacker) findLZ4() (extension token, count uint64, found bool) {
	first, err := u.next()
	if err != nil || first.family != arrayFamily || first.number.IsZero() {
		return first, 1, err == nil && first.isExtension(lz4Block)
	}
	extension, err = u.next()
	return extension, first.number.Bits() - 1, err == nil && extension.isExtension(lz4BlockArray)
}

// blocks finds the blocks, and charges the budget for all that they inflate to.
func (u *unpacker) blocks(extension token, count uint64) (blocks []compressedBlock, total int, err *Error) {
	sizes := unpacker{b: extension.data[1:]}
	for range count {
		size, err := sizes.next()
		if err != nil || size.family != intFamily || size.number.Negative() {
			return nil, 0, u.errorf(BadValue, 0, "an LZ4 block has no inflated size")
		}
		block := compressedBlock{data: sizes.b[sizes.pos:]}
		if extension.isExtension(lz4BlockArray) {
			next, err := u.next()
			if err != nil {
				return nil, 0, err
			}
			if next.family != binaryFamily {
				return nil, 0, u.unexpected(next, "an LZ4 block")
			}
			block.data = next.data
		}
		if !u.budget.affords(size.number.Bits(), 1) || !u.budget.affords(1, entryCost) {
			return nil, 0, u.errorf(BadValue, 0, "%s", u.budget.exceeded())
		}
		block.size = int(size.number.Bits())
		if block.size/maxLZ4Ratio > len(block.data) {
			return nil, 0, u.damagedBlock(block)
		}
		blocks, total = append(blocks, block), total+block.size
	}
	if extension.isExtension(lz4BlockArray) && sizes.pos < len(sizes.b) {
		return nil, 0, u.errorf(BadValue, 0, "there are more inflated sizes than LZ4 blocks")
	}
	return blocks, total, nil
}

func (u *unpacker) damagedBlock(block compressedBlock) *Error {
	return u.errorf(BadValue, 0, "an LZ4 block is damaged, or does not inflate to the stated %s", bytesWord(block.size))
}
