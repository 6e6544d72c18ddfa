// Package interp runs a checked model on values. It serves check, decode, encode
// and diff, and is the reference that generated code is tested against.
package interp

import (
	"bytes"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Codec encodes and decodes one schema's packets in one context.
type Codec struct {
	Schema  *model.Schema
	Context model.Context
	Trace   func(Span) // if set, Decode and DecodeAs call it for each thing read, in wire order
	Dropped func(Span) // if set, they call it for what is read as null in place of its value. Text says why
	Strict  bool       // Decode and DecodeAs read as if the schema never said lenient
	// ShowSecrets lets errors and spans hold the values of secret members.
	ShowSecrets bool
	// Sender is zero, or the side whose packet Encode writes and DecodeAs reads. It matters only to a Sided packet.
	Sender model.Direction
}

// New returns a Codec for the default context.
func New(s *model.Schema) Codec { return Codec{Schema: s, Context: s.DefaultContext()} }

// Message is a packet and its value.
type Message struct {
	Packet *model.Packet
	Value  *model.StructValue
}

// Span is one thing that a decoder has read. The parts of a split word, and the
// numbers of a bits block, each list all the bytes that they touch.
type Span struct {
	Path         string
	Offset, Size int
	Bytes        []byte // valid until Decode returns; nil if they hold any of a secret
	Text         string // the value as JSON, or a word or two for what is no value
	Inflated     bool   // Offset and Bytes are within an inflated block
	Lenient      string // what a lenient reading forgave here, or empty. Size may then be zero
	Secret       bool   // it is of the secret member at Path, so Text is empty
	Opaque       bool   // no field explains the bytes: they are ignored, skipped or compressed

	// InBits says that it is a number in a bits block. Its Width bits then follow Bit others of the first byte, in the block's Order.
	InBits     bool
	Bit, Width int
	Order      model.Endian
}

// Encode returns the whole packet.
func (c Codec) Encode(m Message) ([]byte, error) { return c.EncodeWith(m, Faults{}) }

// EncodeWith is Encode with deliberate faults.
func (c Codec) EncodeWith(m Message, faults Faults) ([]byte, error) {
	var b []byte
	var err *Error
	switch c.Schema.Encoding {
	case model.MessagePack:
		b, err = c.encodeMessagePack(m, faults)
	case model.Binary:
		b, err = c.encodeBinary(m, faults)
	default:
		panic(model.Unhandled{Case: c.Schema.Encoding})
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Decode reads b as one whole packet from one side. For MessagePack, from may be both.
// With no envelope it fails unless that side has just one packet.
func (c Codec) Decode(from model.Direction, b []byte) (Message, error) {
	switch c.Schema.Encoding {
	case model.MessagePack:
		return c.newUnpacker(b).message(func(p *model.Packet) bool { return p.From.Has(from) })
	case model.Binary:
		return c.decodeBinary(from, b)
	}
	panic(model.Unhandled{Case: c.Schema.Encoding})
}

func (c Codec) decodeBinary(from model.Direction, b []byte) (Message, error) {
	header, err := c.dispatch(from, b)
	if err != nil {
		return Message{}, err
	}
	value, err := c.newDecoder(header.Packet, b).whole(header)
	if err != nil {
		return Message{}, err
	}
	return Message{header.Packet, value}, nil
}

// DecodeAs reads b as one whole packet of a known type.
func (c Codec) DecodeAs(p *model.Packet, b []byte) (*model.StructValue, error) {
	switch c.Schema.Encoding {
	case model.MessagePack:
		u := c.newUnpacker(b)
		u.packet = p.Name
		m, err := u.message(func(other *model.Packet) bool { return other == p })
		return m.Value, err
	case model.Binary:
		return c.decodeBinaryAs(p, b)
	}
	panic(model.Unhandled{Case: c.Schema.Encoding})
}

func (c Codec) decodeBinaryAs(p *model.Packet, b []byte) (*model.StructValue, error) {
	if err := c.checkContext(p.Name, 0); err != nil {
		return nil, err
	}
	sides := p.From
	if c.knowsSender(p) {
		sides = c.Sender
	} else if p.NeedsSender {
		return nil, &Error{Kind: BadValue, Packet: p.Name, Path: p.Frame.Name, Detail: "one side's header can be taken for the other's, so the sender must be given"}
	}
	if !p.ExistsIn(c.Context) {
		return nil, &Error{Kind: UnknownOpcode, Packet: p.Name, Detail: absent(p)}
	}
	header := p.Headers[0]
	var err *Error
	if len(p.Headers) > 1 || header.Contested {
		header, err = c.winner(p, p.Headers, sides, b)
		if err != nil {
			return nil, err
		}
	}
	value, err := c.newDecoder(p, b).whole(header)
	if err != nil {
		return nil, err
	}
	return value, nil
}

// NextSize returns the size of the packet that starts b, which may be more than
// len(b). The error is Truncated only if more bytes could help. An unknown opcode is no error if its frame has a length.
func (c Codec) NextSize(from model.Direction, b []byte) (int, error) {
	c.Trace, c.Dropped, c.Strict = nil, nil, false
	size, err := c.nextSize(from, b)
	if err != nil {
		if err.Kind == Truncated && err.withinBlock {
			err.Kind = BadValue
		}
		return 0, err
	}
	return size, nil
}

func (c Codec) nextSize(from model.Direction, b []byte) (int, *Error) {
	switch c.Schema.Encoding {
	case model.MessagePack:
		u := c.newUnpacker(b)
		err := u.skip()
		return u.pos, err
	case model.Binary:
		return c.nextBinarySize(from, b)
	}
	panic(model.Unhandled{Case: c.Schema.Encoding})
}

func (c Codec) nextBinarySize(from model.Direction, b []byte) (int, *Error) {
	header, err := c.dispatch(from, b)
	if err != nil && err.framedAs != nil {
		size, _, err := headerBytes{b}.packetSize(err.framedAs, 0)
		return size, err
	}
	if err != nil {
		return 0, err
	}
	d := c.newDecoder(header.Packet, b)
	d.streaming = true
	if header.Length != nil {
		size, _, err := d.statedSize(header, 0)
		return size, err
	}
	if header.FillsInput {
		return len(b), nil
	}
	if size := model.SizesIn(c.Context).Packet(header); size.Fixed() {
		return size.Min, nil
	}
	_, err = d.framed(header, false)
	return d.pos, err
}

// checkContext refuses a context that the schema does not serve.
func (c Codec) checkContext(packet string, offset int) *Error {
	for _, v := range c.Schema.Context {
		if v.Limits != nil && !v.Limits.Has(c.Context[v.Index]) {
			return &Error{Kind: BadValue, Packet: packet, Offset: offset, Detail: unserved(v, c.Context[v.Index])}
		}
	}
	return nil
}

func unserved(v *model.ContextVar, value model.Num) string {
	return v.Name + " is " + v.Spell(value) + ", and " + v.Unserved()
}

// absent says why a packet is refused in a context.
func absent(p *model.Packet) string { return "the packet exists only when " + p.When.String() }

// winner returns the one of headers that dispatch picks on any of some sides.
func (c Codec) winner(p *model.Packet, headers []*model.Header, sides model.Direction, b []byte) (*model.Header, *Error) {
	var refusal *Error
	for _, side := range []model.Direction{model.FromServer, model.FromClient} {
		if !sides.Has(side) {
			continue
		}
		header, err := c.dispatch(side, b)
		if err == nil && slices.Contains(headers, header) {
			return header, nil
		}
		if err == nil {
			err = &Error{Kind: UnknownOpcode, Detail: "these bytes are read as " + header.Packet.Name}
			if opcode := header.Opcode; opcode != nil {
				err.Path = opcode.Name
				err.Offset, _ = headerBytes{b}.offset(opcode.At) // dispatch has read that far
			}
		}
		if refusal == nil {
			refusal = err
		}
	}
	refusal.Packet = p.Name
	return nil, refusal
}

// indexAligned returns the first multiple of step at which b holds pattern, or -1.
func indexAligned(b, pattern []byte, step int) int {
	for i := 0; i+len(pattern) <= len(b); i += step {
		if bytes.HasPrefix(b[i:], pattern) {
			return i
		}
	}
	return -1
}
