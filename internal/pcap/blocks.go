package pcap

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// The blocks of pcapng that bear on frames.
const (
	sectionBlock   = 0x0A0D0D0A
	interfaceBlock = 1
	oldFrameBlock  = 2
	bareFrameBlock = 3
	frameBlock     = 6
)

const (
	blockHeadSize = 12 // a type, a length and one more word, which every block has
	maxBlockSize  = 2 * maxFrameSize
	maxInterfaces = 4096
)

// blockGuard passes on the blocks of a pcapng file that are needed, whole and with their lengths checked.
// The library allocates what a block states, keeps every name and secret, and takes a cut file for a whole one.
type blockGuard struct {
	in         *bufio.Reader
	order      binary.ByteOrder
	block      []byte
	unread     []byte // of block
	interfaces int
	frames     int
}

// sectionOrder returns the byte order that a section's head states, or nil.
func sectionOrder(head []byte) binary.ByteOrder {
	switch string(head[8:blockHeadSize]) {
	case "\x1A\x2B\x3C\x4D":
		return binary.BigEndian
	case "\x4D\x3C\x2B\x1A":
		return binary.LittleEndian
	}
	return nil
}

func (g *blockGuard) Read(p []byte) (int, error) {
	for len(g.unread) == 0 {
		if err := g.nextBlock(); err != nil {
			return 0, err
		}
	}
	n := copy(p, g.unread)
	g.unread = g.unread[n:]
	return n, nil
}

func (g *blockGuard) nextBlock() error {
	head, err := g.in.Peek(blockHeadSize)
	if err != nil && len(head) > 0 {
		return noEOF(err)
	}
	if err != nil {
		return err
	}
	if string(head[:4]) == ngMagic {
		g.order, g.interfaces = sectionOrder(head), 0
	}
	if g.order == nil {
		return errors.New("a section states no byte order")
	}
	kind, size := g.order.Uint32(head), g.order.Uint32(head[4:])
	needed := slices.Contains([]uint32{sectionBlock, interfaceBlock, oldFrameBlock, bareFrameBlock, frameBlock}, kind)
	if size < blockHeadSize || size%4 != 0 || needed && size > maxBlockSize {
		return fmt.Errorf("a block states a length of %d", size)
	}
	if !needed {
		_, err := io.CopyN(io.Discard, g.in, int64(size))
		return noEOF(err)
	}
	g.block = slices.Grow(g.block[:0], int(size))[:size]
	if _, err := io.ReadFull(g.in, g.block); err != nil {
		return noEOF(err)
	}
	if err := g.check(kind, size); err != nil {
		return err
	}
	g.unread = g.block
	return nil
}

func (g *blockGuard) check(kind, size uint32) error {
	word := func(at uint32) uint32 { return g.order.Uint32(g.block[at:]) }
	fits := word(size-4) == size
	switch kind {
	case sectionBlock:
		if size > 16 && g.order.Uint16(g.block[14:]) == 2 { // the specification has version 1.2 read as 1.0
			g.order.PutUint16(g.block[14:], 0)
		}
	case interfaceBlock:
		g.interfaces++
		if g.interfaces > maxInterfaces {
			return fmt.Errorf("a section has more than %d interfaces", maxInterfaces)
		}
		fits = fits && size >= 20
		if fits {
			g.order.PutUint32(g.block[12:], min(word(12), maxFrameSize)) // the snap length
		}
	case frameBlock, oldFrameBlock:
		g.frames++
		fits = fits && size >= 32 && word(20) <= size-32
	case bareFrameBlock:
		g.frames++
		fits = fits && size >= 16 && word(8) <= maxFrameSize
	}
	if !fits {
		return errors.New("the lengths in a block disagree")
	}
	return nil
}
