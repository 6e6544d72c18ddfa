package typescript_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const (
	mostReads     = 3 // as in the driver
	maxPacketSize = 4 << 20
)

// streamRead is a packet or an error that a reader gave, and the reader's state after it.
type streamRead struct {
	outcome
	Skipped       bool
	Fed, Buffered int
	Context       any
}

// checkStream feeds a side's reader some bytes and the same again: whole, one by one or a few at a time.
func (s subject) checkStream(from model.Direction, b []byte) error {
	if s.Schema.Datagram {
		return nil
	}
	stream := slices.Concat(b, b)
	piece := []int{1, 1, 3, len(stream) + 1}[crc32.ChecksumIEEE(b)%4]
	a, err := s.ask(request{Verb: "read", Sender: from.String(), Bytes: hex.EncodeToString(stream), Piece: piece})
	if err != nil {
		return err
	}
	s.OneFaultIn = nil // the packet may now end elsewhere
	reading := reading{subject: s, from: from, stream: stream, piece: piece}
	for i := 0; i < mostReads && !reading.over; i++ {
		var got *streamRead
		if i < len(a.Reads) {
			got = &a.Reads[i]
		}
		if err := reading.next(fmt.Sprintf("read %d from the %s, in pieces of %d,", i+1, from, piece), got); err != nil {
			return err
		}
	}
	return nil
}

// reading is the interpreter's way through a stream.
type reading struct {
	subject
	from      model.Direction
	stream    []byte
	at, piece int
	over      bool // the stream has ended, or is lost
}

// next takes nil if the reader waits for more bytes.
func (r *reading) next(call string, got *streamRead) error {
	rest := r.stream[r.at:]
	size, err := r.Reference().NextSize(r.from, rest)
	var fault *interp.Error
	switch {
	case len(rest) == 0 && got == nil:
		r.over = true
		return nil
	case errors.As(err, &fault) && fault.Size > 0:
		if got == nil || !trial.IsKind(got.err(), interp.BadValue) || !got.Skipped {
			return trial.Differs(call+" and skipped", got, err)
		}
		r.at += fault.Size
		r.over = r.at > len(r.stream)
		return nil
	case err != nil || size > len(rest):
		r.over = true
		return r.expectNoPacket(call, got, size, fault)
	case got == nil:
		return trial.Differs(call, "it waits", fmt.Sprint("a packet of ", size, " bytes"))
	}
	return r.expectWhole(call, got, rest[:size])
}

// expectNoPacket is for a packet that has not all come, or whose end cannot be found.
func (r *reading) expectNoPacket(call string, got *streamRead, size int, fault *interp.Error) error {
	var packet *model.Packet
	if fault != nil {
		packet = r.Schema.Packet(fault.Packet)
	}
	// A skim does not look at all that a decoder does, so it may pass a fault and wait, or find a later one.
	isSkimmed := packet != nil && slices.ContainsFunc(packet.Headers, func(h *model.Header) bool { return h.Length == nil })
	lacksBytes := fault == nil || fault.Kind == interp.Truncated
	var right bool
	switch {
	case got == nil:
		right = lacksBytes || isSkimmed
	case got.Error == nil:
		// The interpreter goes by strict sizes, so the reader may rightly get further in a lenient packet.
		right = model.PacketForgives(r.Schema.Packet(marked("a packet", as[map[string]any]("a packet", got.Value)["$packet"], "s")))
	case isSkimmed || r.leavesOut(packet):
		right = true
	case lacksBytes:
		right = size > maxPacketSize || strings.Contains(got.Error.Detail, "maxSize")
	default:
		right = trial.IsKind(got.err(), fault.Kind) && !got.Skipped
	}
	if !right {
		return trial.Differs(call, got, fmt.Sprint(size, " bytes, ", fault))
	}
	return nil
}

func (r *reading) expectWhole(call string, got *streamRead, b []byte) error {
	want, wantErr := r.Reference().Decode(r.from, b)
	if wantErr == nil {
		r.Context, wantErr = r.Reference().After(want)
	}
	var cut *interp.Error
	if errors.As(wantErr, &cut) && cut.Packet == "" && cut.Kind == interp.Truncated && trial.IsKind(got.err(), interp.Truncated) {
		wantErr = got.err() // a padded opcode runs past the stated length, and the reader has seen which packet it names
	}
	if err := r.compare(call, got.outcome, want, wantErr); err != nil {
		return err
	}
	r.at += len(b)
	if isHarmlessDamage(got.outcome, wantErr) {
		r.over = true // the reader has followed a packet that the interpreter has not
		return nil
	}
	if got.Error != nil && !got.Skipped && strings.Contains(got.Error.Detail, "maxSize") {
		r.over = true // the reader has not waited to see where it ends
		return nil
	}
	if got.Error != nil && !got.Skipped && r.leavesOut(want.Packet) && want.Packet.HeaderOf(want.Value).Length == nil {
		r.over = true
		return nil
	}
	switch {
	case got.Skipped != (got.Error != nil):
		return trial.Differs("skipped after "+call, got, wantErr)
	case got.Fed-got.Buffered != min(r.at, got.Fed):
		return trial.Differs("the bytes taken by "+call, got.Fed-got.Buffered, r.at)
	case got.Error == nil && got.Fed >= r.at+r.piece:
		return trial.Differs("the bytes that were needed for "+call, got.Fed, r.at)
	case len(r.Context) > 0:
		return r.expectContext(call, got.Context)
	}
	return nil
}
