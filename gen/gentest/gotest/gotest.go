// Package gotest runs generated Go on the model's values, by reflection, and
// compares it with the interpreter. It is for tests only.
package gotest

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// API is the entry points of a generated package, whose types differ from one package to the next.
type API struct {
	DecodeServer, DecodeClient         any
	ServerPacketSize, ClientPacketSize any
	NewServerReader, NewClientReader   any // with --with stream
	Decoder                            any // new(Decoder)
	Codec                              any // DefaultCodec(), if the schema has a context

	// Types has a pointer to each struct that a union holds, that has changes or that is changes and, in a schema without an envelope, to each packet.
	Types []any
}

// Package is a generated package and its schema. It is not safe for concurrent use.
type Package struct {
	Schema *model.Schema

	api      API
	types    goTypes
	used     map[*model.Packet]reflect.Value // a pointer that every DecodeAs decodes into
	decoders map[string]reflect.Value        // by context
}

// Bind joins a schema to the Go that was generated from it.
func Bind(s *model.Schema, api API) *Package {
	types := goTypes{}
	for _, pointer := range api.Types {
		t := reflect.TypeOf(pointer).Elem()
		types[t.Name()] = t
	}
	return &Package{s, api, types, map[*model.Packet]reflect.Value{}, map[string]reflect.Value{}}
}

// Codec is interp.Codec with generated code behind it. Its errors are *interp.Error, and its values are dense.
type Codec struct {
	*Package
	Context model.Context

	codec reflect.Value // not valid in the default context, which the plain functions serve

	oneFaultIn *model.Packet // the input is this packet with one fault, so errors about it must be exactly alike
}

// In returns the calls for one context.
func (p *Package) In(context model.Context) Codec {
	c := Codec{Package: p, Context: context}
	if p.api.Codec == nil || slices.Equal(context, p.Schema.DefaultContext()) {
		return c
	}
	c.codec = reflect.New(reflect.TypeOf(p.api.Codec)).Elem()
	c.codec.Set(reflect.ValueOf(p.api.Codec))
	for i, v := range p.Schema.Context {
		field := c.codec.FieldByName(goName(v.Name))
		if !field.IsValid() {
			continue // the output was generated from a schema that imports it, and does not use it
		}
		switch v.Type.(type) {
		case nil:
			field.Set(reflect.ValueOf(model.UnpackVersion(context[i])).Convert(field.Type()))
		case *model.Bool:
			field.SetBool(!context[i].IsZero())
		case *model.Int:
			setInteger(field, context[i])
		case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable,
			*model.Union, *model.Timestamp, *model.GUID, *model.Any:
			panic(model.Unhandled{Case: v.Type})
		}
	}
	return c
}

// Encode is MarshalBinary.
func (c Codec) Encode(m interp.Message) ([]byte, error) {
	packet, err := c.build(m)
	if err != nil {
		return nil, err
	}
	return bytesResult(c.call(packet, "MarshalBinary"))
}

// Decode is DecodeServer or DecodeClient.
func (c Codec) Decode(from model.Direction, b []byte) (interp.Message, error) {
	return c.message(c.decode(from, b))
}

// DecodeAs is UnmarshalBinary, into the value that the last call for that packet left.
func (c Codec) DecodeAs(p *model.Packet, b []byte) (*model.StructValue, error) {
	packet, err := c.usedValue(p)
	if err != nil {
		return nil, err
	}
	results := withInput(b, func(input reflect.Value) []reflect.Value { return c.call(packet, "UnmarshalBinary", input) })
	if err := errorOf(results); err != nil {
		return nil, err
	}
	return readRecord(p.Record, packet.Elem()), nil
}

// NextSize is ServerPacketSize or ClientPacketSize.
func (c Codec) NextSize(from model.Direction, b []byte) (int, error) {
	size := c.function("ServerPacketSize", c.api.ServerPacketSize)
	if from == model.FromClient {
		size = c.function("ClientPacketSize", c.api.ClientPacketSize)
	}
	results := withInput(b, caller(size))
	return int(results[0].Int()), errorOf(results)
}

func (c Codec) decode(from model.Direction, b []byte) []reflect.Value {
	if from == model.FromClient {
		return withInput(b, caller(c.function("DecodeClient", c.api.DecodeClient)))
	}
	return withInput(b, caller(c.function("DecodeServer", c.api.DecodeServer)))
}

// decodeWarm is Decode through the context's one Decoder.
func (c Codec) decodeWarm(from model.Direction, b []byte) (interp.Message, error) {
	decoder := reflect.ValueOf(c.api.Decoder)
	if c.codec.IsValid() {
		key := fmt.Sprint(c.Context)
		if !c.decoders[key].IsValid() {
			c.decoders[key] = c.codec.MethodByName("NewDecoder").Call(nil)[0]
		}
		decoder = c.decoders[key]
	}
	return c.message(withInput(b, caller(decoder.MethodByName("Decode"+goName(from.String())))))
}

func (c Codec) function(name string, plain any) reflect.Value {
	if c.codec.IsValid() {
		return c.codec.MethodByName(name)
	}
	return reflect.ValueOf(plain)
}

// call calls a packet's method, or the Codec's that stands for it.
func (c Codec) call(packet reflect.Value, method string, args ...reflect.Value) []reflect.Value {
	if c.codec.IsValid() {
		return c.codec.MethodByName(method).Call(append(args, packet))
	}
	return packet.MethodByName(method).Call(args)
}

// build returns a pointer to a new packet that holds the message.
func (c Codec) build(m interp.Message) (reflect.Value, error) {
	used, err := c.usedValue(m.Packet)
	if err != nil {
		return reflect.Value{}, err
	}
	packet := reflect.New(used.Type().Elem())
	c.types.writeRecord(m.Packet.Record, packet.Elem(), trial.Dense(c.Schema, m.Packet.Record, m.Value))
	return packet, nil
}

// errNoValue is for a packet that no value can be sent as, so that its type cannot be found.
var errNoValue = errors.New("no sample of the packet was decoded")

// usedValue finds a packet's type by decoding a sample, which spares each caller a list of types.
func (p *Package) usedValue(packet *model.Packet) (reflect.Value, error) {
	if _, sought := p.used[packet]; !sought {
		p.used[packet] = p.decodeSample(packet)
	}
	if !p.used[packet].IsValid() {
		return reflect.Value{}, fmt.Errorf("%s: %w", packet.Name, errNoValue)
	}
	return p.used[packet], nil
}

func (p *Package) decodeSample(packet *model.Packet) reflect.Value {
	if t, given := p.types[goName(packet.Name)]; given {
		return reflect.New(t)
	}
	for _, c := range sample.Branches(p.Schema, packet) {
		for _, from := range sides {
			if results := p.In(c.Context).decode(from, c.Bytes); errorOf(results) == nil && p.packetOf(results[0].Elem()) == packet {
				return results[0].Elem()
			}
		}
	}
	return reflect.Value{}
}

var sides = []model.Direction{model.FromServer, model.FromClient}

func (p *Package) packetOf(pointer reflect.Value) *model.Packet {
	name := pointer.Type().Elem().Name()
	return p.Schema.Packets[slices.IndexFunc(p.Schema.Packets, func(packet *model.Packet) bool { return goName(packet.Name) == name })]
}

func (p *Package) message(results []reflect.Value) (interp.Message, error) {
	if err := errorOf(results); err != nil {
		return interp.Message{}, err
	}
	packet := p.packetOf(results[0].Elem())
	return interp.Message{Packet: packet, Value: readRecord(packet.Record, results[0].Elem().Elem())}, nil
}

func caller(function reflect.Value) func(reflect.Value) []reflect.Value {
	return func(input reflect.Value) []reflect.Value { return function.Call([]reflect.Value{input}) }
}

// withInput lends out a copy of b with room behind it, and then spoils the copy. That
// shows up a decoder that reads past the end or keeps its input.
func withInput(b []byte, call func(reflect.Value) []reflect.Value) []reflect.Value {
	input := append(make([]byte, 0, len(b)+len(b)%2*16), b...)
	results := call(reflect.ValueOf(input))
	for i := range input {
		input[i] = ^input[i]
	}
	return results
}

func bytesResult(results []reflect.Value) ([]byte, error) {
	return results[0].Bytes(), errorOf(results)
}

var kinds = map[string]interp.Kind{
	"truncated": interp.Truncated, "unknown opcode": interp.UnknownOpcode,
	"bad value": interp.BadValue, "trailing bytes": interp.TrailingBytes,
}

// errorOf returns the last result, a *PacketError, as the interpreter would give it.
func errorOf(results []reflect.Value) error {
	last := results[len(results)-1]
	if last.IsNil() {
		return nil
	}
	err, fields := last.Interface().(error), last.Elem().Elem()
	kind := kinds[errors.Unwrap(err).Error()]
	if errors.Is(err, io.ErrUnexpectedEOF) != (kind == interp.Truncated) {
		return fmt.Errorf("io.ErrUnexpectedEOF does not go with the kind of %w", err)
	}
	return &interp.Error{
		Kind: kind, Packet: fields.FieldByName("Packet").String(), Path: fields.FieldByName("Path").String(),
		Offset: int(fields.FieldByName("Offset").Int()), Detail: fields.FieldByName("Detail").String(),
	}
}
