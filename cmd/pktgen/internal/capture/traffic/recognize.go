package traffic

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// This file tells packets from other bytes, where nothing else shows that a packet starts.

// convincingRun is how many good packets in a row are no accident. Fewer must end where the bytes do.
const convincingRun = 3

// convincingSize is more bytes of good packets than a length of 16 bits could frame by chance.
const convincingSize = 1 << 16

// StartsWithPackets reports whether b is likely to start with a packet.
func StartsWithPackets(codec interp.Codec, from model.Direction, b []byte) bool {
	return reading{Codec: codec}.startsWithPackets(from, b)
}

// HoldsCompressedPackets reports whether b is likely to be a part of a server's compressed stream.
func HoldsCompressedPackets(codec interp.Codec, b []byte) bool {
	start, run := reading{Codec: codec}.compressedRun(b)
	return run >= convincingRun || run > 0 && start == 0
}

func (r reading) startsWithPackets(from model.Direction, b []byte) bool {
	return r.run(from, b).isConvincing()
}

// run is how the first few packets of some bytes decode. A bad one has at least a known header.
type run struct {
	good, bad int
	size      int  // of those
	exact     bool // they end where the bytes do
	open      bool // the bytes end inside the next one
}

func (r run) isConvincing() bool {
	return r.bad == 0 && (r.good == convincingRun || r.exact || r.size >= convincingSize)
}

// isFramed reports that a packet is likely to start the bytes, though it may be a bad one.
func (r run) isFramed() bool {
	return r.isConvincing() || r.exact || r.good+r.bad == convincingRun && r.good > r.bad
}

func (r reading) run(from model.Direction, b []byte) (found run) {
	for found.good+found.bad < convincingRun && len(b) > 0 {
		size, err := r.NextSize(from, b)
		if err != nil || size > len(b) {
			found.open = (err == nil || isTruncated(err)) && max(size, len(b)) <= capture.MaxPacketSize
			break
		}
		switch next, m, err := r.past(from, b[:size]); {
		case err == nil:
			r, found.good = next, found.good+1
		case packetName(m, err) != "" && !r.Schema.Bare:
			found.bad++
		default:
			return found
		}
		b, found.size = b[size:], found.size+size
		found.exact = len(b) == 0
	}
	return found
}

// goodPacket returns the size of the packet that starts b, or 0 if there is none that decodes.
func (r reading) goodPacket(from model.Direction, b []byte) int {
	size, err := r.NextSize(from, b)
	if err != nil || size > len(b) || !r.isPacket(from, b[:size]) {
		return 0
	}
	return size
}

func (r reading) isPacket(from model.Direction, b []byte) bool {
	_, err := r.decode(from, b)
	return err == nil
}

// compressedRun finds good packets in a row in compressed bytes that may start anywhere. A decoder that starts
// in the wrong place soon falls into step. The run is zero unless it is convincing or ends where b does.
func (r reading) compressedRun(b []byte) (start, run int) {
	var decoder huffman.Decoder
	var packet []byte
	for rest := b; len(rest) > 0 && run < convincingRun; {
		var ended bool
		packet, rest, ended = decoder.Next(packet[:0], rest)
		if ended && r.startsWithPackets(model.FromServer, packet) {
			run++
		} else {
			start, run = len(b)-len(rest), 0
		}
	}
	return start, run
}
