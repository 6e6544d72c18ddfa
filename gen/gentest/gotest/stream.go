package gotest

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing/iotest"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// maxTrickle bounds the inputs that arrive byte by byte, in a schema whose reader may decode a packet anew for each.
const maxTrickle = 1024

func decodesAnew(s *model.Schema) bool {
	return slices.ContainsFunc(s.Packets, func(p *model.Packet) bool {
		return slices.ContainsFunc(p.Headers, func(h *model.Header) bool { return lower.FramingOf(s, h).Decodes })
	})
}

// checkStream reports how a side's reader differs from the interpreter on a stream
// of some bytes and the same again, which for half of all inputs arrive one by one.
func (c Codec) checkStream(from model.Direction, b []byte) error {
	if c.api.NewServerReader == nil {
		return nil
	}
	if c.Schema.Datagram {
		return c.checkDatagram(from, b)
	}
	twice := slices.Concat(b, b)
	if crc32.ChecksumIEEE(b)%2 == 0 || len(b) > maxTrickle && decodesAnew(c.Schema) {
		return c.follow(from, twice, bytes.NewReader(twice))
	}
	return c.follow(from, twice, iotest.OneByteReader(bytes.NewReader(twice)))
}

func (c Codec) checkDatagram(from model.Direction, b []byte) error {
	if len(b) == 0 || len(b) >= 1<<16 {
		return nil
	}
	want, wantErr := c.reference().Decode(from, b)
	if wantErr == nil {
		_, wantErr = c.reference().After(want)
	}
	got, err := c.message(c.newReader(from, bytes.NewReader(b)).MethodByName("Read").Call(nil))
	return c.compare("the reader of the "+from.String(), got, err, want, wantErr)
}

// follow reads the first packets of a stream, whose bytes source gives.
func (c Codec) follow(from model.Direction, stream []byte, source io.Reader) error {
	reader := c.newReader(from, source)
	reader.Elem().FieldByName("ReuseValues").SetBool(len(stream)%4 == 0)
	read, skipped := reader.MethodByName("Read"), reader.MethodByName("Skipped")
	for i := range 3 {
		call, results := fmt.Sprintf("read %d from the %s", i+1, from), read.Call(nil)
		readErr, _ := results[1].Interface().(error)
		if errors.Is(readErr, io.EOF) != (len(stream) == 0) {
			return trial.Differs(call, readErr, fmt.Sprint(len(stream), " more bytes"))
		}
		if len(stream) == 0 {
			return nil
		}
		size, err := c.reference().NextSize(from, stream)
		var refused *interp.Error
		if errors.As(err, &refused) && refused.Size > 0 {
			if !trial.IsKind(errorOf(results), interp.BadValue) || !skipped.Call(nil)[0].Bool() {
				return trial.Differs(call+" and Skipped", readErr, err)
			}
			if refused.Size > len(stream) {
				return nil
			}
			stream = stream[refused.Size:]
			continue
		}
		if err != nil || size > len(stream) {
			// The size function goes by strict sizes, so the reader may rightly get further in a lenient packet.
			if readErr == nil && !model.PacketForgives(c.packetOf(results[0].Elem())) {
				return trial.Differs(call, "a packet", fmt.Sprint(size, err))
			}
			return nil
		}
		want, wantErr := c.decodeAndFollow(from, stream[:size])
		got, err := c.message(results)
		if trial.IsKind(err, interp.BadValue) && size > int(reader.Elem().FieldByName("MaxPacketSize").Int()) {
			return nil
		}
		var cut *interp.Error
		if errors.As(wantErr, &cut) && cut.Packet == "" && cut.Kind == interp.Truncated && trial.IsKind(err, interp.Truncated) {
			err = wantErr // a padded opcode runs past the stated length, and the reader has seen which packet it names
		}
		c.oneFaultIn = nil // the packet may now end elsewhere
		if err := c.compare(call, got, err, want, wantErr); err != nil {
			return err
		}
		if wantErr != nil && strings.Contains(readErr.Error(), "goes on past its maxSize") && !skipped.Call(nil)[0].Bool() {
			return nil // the reader has not waited to see where it ends
		}
		if skipped.Call(nil)[0].Bool() != (wantErr != nil) {
			return trial.Differs("Skipped after "+call, wantErr == nil, wantErr)
		}
		if now := reader.Elem().FieldByName("Codec"); now.IsValid() && !now.Equal(c.codecValue()) {
			return trial.Differs("the context after "+call, now, c.codecValue())
		}
		stream = stream[size:]
	}
	return nil
}

// decodeAndFollow is what a reader does with one packet. It changes the context.
func (c *Codec) decodeAndFollow(from model.Direction, b []byte) (interp.Message, error) {
	m, err := c.reference().Decode(from, b)
	if err == nil {
		c.Context, err = c.reference().After(m)
	}
	return m, err
}

// codecValue returns the generated Codec for the context.
func (c Codec) codecValue() reflect.Value {
	if codec := c.In(c.Context).codec; codec.IsValid() {
		return codec
	}
	return reflect.ValueOf(c.api.Codec)
}

func (c Codec) newReader(from model.Direction, source io.Reader) reflect.Value {
	create := c.api.NewServerReader
	if from == model.FromClient {
		create = c.api.NewClientReader
	}
	reader := reflect.ValueOf(create).Call([]reflect.Value{reflect.ValueOf(source)})[0]
	if c.codec.IsValid() {
		reader.Elem().FieldByName("Codec").Set(c.codec)
	}
	return reader
}
