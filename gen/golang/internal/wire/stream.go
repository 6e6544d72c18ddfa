package wire

import (
	"errors"
	"fmt"
	"io"
	"math"
)

const defaultMaxPacketSize = 4 << 20

// What stands for a packet's size when it is not known.
const (
	sizePending = 0  // it takes more bytes to tell
	sizeLost    = -1 // no more bytes would tell
	sizeTooFar  = -2 // the packet has not ended within the limit
)

// refusedSize turns a size that is outside its frame's limits into what stands for it, which is below sizeTooFar, and back.
func refusedSize(size int) int { return sizeTooFar - min(size, math.MaxInt+sizeTooFar) }

// A packetSource buffers the bytes of a stream until they make a whole packet.
type packetSource struct {
	reader  io.Reader
	buffer  []byte
	start   int   // of what is unread in buffer
	owed    int   // bytes of a packet that is passed over, which have yet to arrive
	held    error // what reader has returned along with its last bytes
	skipped bool
}

func (s *packetSource) unread() []byte { return s.buffer[s.start:] }

// takePacket returns the next size bytes, which have arrived.
func (s *packetSource) takePacket(size int) []byte {
	b := s.buffer[s.start : s.start+size]
	s.start += size
	return b
}

// await deals with a packet that cannot be taken yet, or at all. If it returns nil, more bytes have arrived.
func (s *packetSource) await(size, limit int, explain func([]byte) (int, error)) error {
	switch {
	case size == sizeLost:
		if _, err := explain(s.unread()); err != nil && !errors.Is(err, ErrTruncated) {
			return err
		}
		return &PacketError{Kind: ErrBadValue, Detail: "the packet's end cannot be found"}
	//only:beginSkim,valueSize
	case size == sizeTooFar:
		return &PacketError{Kind: ErrBadValue, Detail: fmt.Sprintf("it takes more than the reader's MaxPacketSize of %d bytes", limit)}
	//only:limits
	case size < sizeTooFar:
		_, err := explain(s.unread())
		return s.passOver(refusedSize(size), err)
	case size != sizePending && size > limit:
		return s.passOver(size, tooLarge(size, limit))
	}
	err := s.refill()
	if errors.Is(err, io.EOF) && (s.owed > 0 || len(s.unread()) > 0) {
		return &PacketError{Kind: ErrTruncated, Offset: len(s.unread()), Detail: "the stream ends inside it"}
	}
	return err
}

func tooLarge(size, limit int) error {
	return &PacketError{Kind: ErrBadValue, Detail: fmt.Sprintf("it takes %d bytes, and the reader's MaxPacketSize is %d", size, limit)}
}

// exceeds reports whether the packet that starts the unread bytes is known to be longer than most.
func (s *packetSource) exceeds(size, most int) bool {
	return size > most || size == sizePending && len(s.unread()) >= most
}

// pastMaxSize refuses such a packet, and passes over it if its size is known.
func (s *packetSource) pastMaxSize(packet string, size, most int) error {
	if size == sizePending {
		return &PacketError{Kind: ErrBadValue, Packet: packet, Detail: fmt.Sprintf("it goes on past its maxSize, %d", most)}
	}
	return s.passOver(size, &PacketError{Kind: ErrBadValue, Packet: packet, Detail: fmt.Sprintf("it takes %d bytes, and its maxSize is %d", size, most)})
}

// passOver drops a packet as its bytes arrive, and returns the reason.
func (s *packetSource) passOver(size int, reason error) error {
	s.owed, s.skipped = size, true
	s.dropOwed()
	return reason
}

func (s *packetSource) dropOwed() {
	n := min(s.owed, len(s.unread()))
	s.start, s.owed = s.start+n, s.owed-n
}

// refill reads at least one byte. The buffer grows with the bytes that arrive, not with what a header claims.
func (s *packetSource) refill() error {
	const firstBuffer, mostEmptyReads = 4096, 100 // as in package bufio
	if err := s.held; err != nil {
		s.held = nil
		return err
	}
	if s.start > 0 {
		s.buffer, s.start = append(s.buffer[:0], s.unread()...), 0
	}
	if len(s.buffer) == cap(s.buffer) {
		s.buffer = append(make([]byte, 0, max(firstBuffer, 2*len(s.buffer))), s.buffer...)
	}
	for range mostEmptyReads {
		n, err := s.reader.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		if n > 0 {
			s.buffer, s.held = s.buffer[:len(s.buffer)+n], err
			s.dropOwed()
			return nil
		}
		if err != nil {
			return err
		}
	}
	return io.ErrNoProgress
}

// nextDatagram returns what one Read gives. It may be empty.
func (s *packetSource) nextDatagram(limit int) ([]byte, error) {
	const largestUDP = 1<<16 - 1
	if err := s.held; err != nil {
		s.held = nil
		return nil, err
	}
	// The extra byte shows a datagram that has been cut to fit.
	n, err := s.reader.Read(setLength(&s.buffer, max(0, min(limit, largestUDP))+1))
	if n == 0 && err != nil {
		return nil, err
	}
	s.held = err
	if n == len(s.buffer) {
		s.skipped = true
		return nil, &PacketError{Kind: ErrBadValue, Detail: fmt.Sprintf("it takes more than the %d bytes that the reader accepts", n-1)}
	}
	return s.buffer[:n], nil
}

// A packetSink writes each packet in one call.
type packetSink struct {
	writer io.Writer
	buffer []byte
	broken error // part of a packet has been written, so a reader would misread any other
	//only:hasSent
	sent bool
}

// send takes the results of encoding into s.buffer.
func (s *packetSink) send(b []byte, err error) error {
	s.buffer = b[:0]
	//only:hasSent
	s.sent = false
	if s.broken != nil {
		return s.broken
	}
	if err != nil {
		return err
	}
	n, err := s.writer.Write(b)
	//only:hasSent
	s.sent = n > 0
	if n < len(b) && err == nil {
		err = io.ErrShortWrite
	}
	if 0 < n && n < len(b) {
		s.broken = err
	}
	return err
}

// hasSent reports whether the last call of send has written anything.
func (s *packetSink) hasSent() bool { return s.sent }
