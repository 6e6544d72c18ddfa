// Package model is a schema after checking: names are resolved, shorthand is
// expanded, and sizes, ranges and dispatch are worked out.
// Nothing changes a model once package check has returned it.
package model

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
)

// Format is the schema format version that this build reads.
const Format = 1

// DefaultBudget is the least Budget of a schema that does not say maxMemory.
const DefaultBudget = 64 << 20

// Decl is what every named thing has.
type Decl struct {
	Name string // as the schema spells it
	Doc  string // free text, possibly several lines
	Pos  diag.Pos
}

func (d Decl) declaredName() string { return d.Name }

// Names returns the name of each declaration.
func Names[T interface{ declaredName() string }](decls []T) []string {
	names := make([]string, len(decls))
	for i, decl := range decls {
		names[i] = decl.declaredName()
	}
	return names
}

// Encoding is the family of wire formats that a schema describes.
type Encoding uint8

// The encodings.
const (
	Binary Encoding = iota
	MessagePack
)

var encodingNames = map[Encoding]string{Binary: "binary", MessagePack: "msgpack"}

func (e Encoding) String() string { return encodingNames[e] }

// SelfDescribing reports whether values state their own type and length. Members then have keys
// and defaults, and a packet has no frame. Code that reads or writes bytes switches over the encodings.
func (e Encoding) SelfDescribing() bool {
	switch e {
	case MessagePack:
		return true
	case Binary:
		return false
	}
	panic(Unhandled{e})
}

// Direction is the set of sides that send a packet.
type Direction uint8

// The directions.
const (
	FromServer Direction = 1 << iota
	FromClient
	FromBoth = FromServer | FromClient
)

// Has reports whether d and side have a sender in common.
func (d Direction) Has(side Direction) bool { return d&side != 0 }

func (d Direction) String() string { return [...]string{"", "server", "client", "both"}[d] }

// Schema is one protocol. Its slices are in source order.
type Schema struct {
	Decl       // Name is the protocol's
	Encoding   Encoding
	Union      string // MessagePack: the name of the packets' interface
	Budget     int    // the most bytes that decoding one packet may inflate and allocate
	SetsBudget bool   // the schema says maxMemory itself
	Context    []*ContextVar
	Enums      []*Enum   // enums, flags, and the enum of each packet that has several frames
	Structs    []*Record // also those declared in place; a struct comes after the ones that it holds, outside its own Cycle
	Unions     []*Union  // as they are declared
	Packets    []*Packet

	Datagram bool // binary: one input is one packet
	Bare     bool // MessagePack: `envelope: none`. A packet is its record alone, so a decoder must be told which
	LZ4      bool // MessagePack: `compression: lz4`

	// Imports names the protocols that the schema imports, directly or not. What it needs
	// of them is among its own contexts, enums, structs and unions.
	Imports []Decl
	// WithImports is nil without imports. It is the schema as decode and encode see it: it also has the imported
	// packets, under names such as "uo.Walk", and their contexts after its own. No back end takes it.
	WithImports *Schema

	// Binary: how to find a packet from its first bytes. Nil if that side sends nothing.
	ServerDispatch, ClientDispatch *Dispatch

	packetsByName map[string]*Packet
}

// AddPacket appends a packet.
func (s *Schema) AddPacket(p *Packet) {
	if s.packetsByName == nil {
		s.packetsByName = map[string]*Packet{}
	}
	s.Packets = append(s.Packets, p)
	s.packetsByName[p.Name] = p
}

// WithoutPackets returns a copy of the schema that has no packets yet.
func (s *Schema) WithoutPackets() *Schema {
	empty := *s
	empty.Packets, empty.packetsByName = nil, nil
	return &empty
}

// Packet returns the packet of that name, or nil.
func (s *Schema) Packet(name string) *Packet { return s.packetsByName[name] }

// Dispatch returns the decision tree for what one side sends.
func (s *Schema) Dispatch(from Direction) *Dispatch {
	if from == FromClient {
		return s.ClientDispatch
	}
	return s.ServerDispatch
}

// Enum is a set of named numbers or, with Flags, of named bits.
type Enum struct {
	Decl
	Flags   bool
	Closed  bool // a number or a bit with no name is outside the limits of its fields
	Base    Scalar
	Members []*EnumMember // names and values are unique; a flag may have no bit or several
}

// EnumMember is one named number.
type EnumMember struct {
	Decl
	Value Num
}

// ByName returns the member of that name, or nil.
func (e *Enum) ByName(name string) *EnumMember {
	for _, m := range e.Members {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// ByValue returns the member of exactly that value, or nil.
func (e *Enum) ByValue(value Num) *EnumMember {
	for _, m := range e.Members {
		if m.Value == value {
			return m
		}
	}
	return nil
}

// Split names the set bits: single flags first, then groups that cover more. It returns the bits left unnamed.
func (e *Enum) Split(bits uint64) (members []*EnumMember, rest uint64) {
	rest = bits
	for _, wantSingle := range []bool{true, false} {
		for _, m := range e.Members {
			mask := m.Value.Bits()
			if single := mask&(mask-1) == 0; single == wantSingle && bits&mask == mask && rest&mask != 0 {
				members = append(members, m)
				rest &^= mask
			}
		}
	}
	return members, rest
}

// Record is a struct or the body of a packet. Members is what generated types hold, and Items is the wire.
type Record struct {
	Decl
	Members []*Member // in order of first appearance
	Items   []Item    // MessagePack: only *Field, in the order of Members
	Size    Size      // binary: of Items, over all contexts

	Computed []*Member // the fields that formulas give, and may read; no generated type holds them

	InBits    *Layout  // of a struct that stands in some bits block, or that NeedsBits; else nil
	NeedsBits bool     // the struct cannot stand outside a bits block, so Items and Size tell nothing of the wire
	Changes   *Changes // or nil

	InPlace  bool      // declared inside one field, its only use
	Captures []*Member // members of enclosing records that conditions and formulas in or below this one read

	Cycle *Cycle // of a struct that holds itself, or nil

	// These hold for Items and for everything that they contain.
	Breaks     Breaks // where the context changes the layout; empty if it never does
	Compressed bool   // has a zlib block, so equal values may have different bytes
	OpenEnded  bool   // reads up to the end of the enclosing sized block or packet

	ValueType bool // a C# struct. In MessagePack, nil is then an error
	NamedKeys bool // MessagePack: a map by each member's KeyName, not an array by its Key
}

// Member returns the member of that name, or nil.
func (r *Record) Member(name string) *Member {
	for _, m := range r.Members {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// Member is a value that a generated type holds. Exclusive branches may put one member on the wire in different ways.
type Member struct {
	Decl
	Owner *Record
	Index int // in Owner.Members and in StructValue.Members

	// Type is that of the first field that carries the member. Use it for the
	// type in generated code, and a Field's own Type for the wire.
	Type Type

	// Computed says that this is no member of the generated type, but one of Owner.Computed, which a codec
	// keeps while it is in the record. Index is then -1. See [Field.Is].
	Computed bool

	Optional bool // in a Tail: generated code adds a Has member
	Secret   bool // its value is for the wire and for JSON that is asked for, never for logs or errors
	// Measured says that a formula reads its length. Zeros do not stand in for it if it is left out
	// and its length is fixed, since that formula would count none of them.
	Measured bool

	Key     int      // MessagePack: the index in the array; unique, with gaps allowed
	KeyName string   // MessagePack with NamedKeys: unique. Key is then the field's position
	Default Value    // MessagePack: the schema's default, or nil. See DefaultValue
	Lenient Leniency // MessagePack: a decoder waives the limits of its numbers. It holds no record
}

// Packet is a record that can be sent.
type Packet struct {
	*Record
	From           Direction
	IgnoreTrailing bool // binary: bytes after the last field are no error
	Examples       []*Example
	// MaxSize, unless it is 0, is the most bytes of the packet when it is not inside another. More are a bad value, with no
	// field's path and at offset 0. A decoder says so before it reads any field.
	MaxSize int

	Lenient Leniency // of all its fields. It implies IgnoreTrailing
	// LenientTrailing says that IgnoreTrailing is set only because of Lenient, so that a strict reading refuses such bytes.
	LenientTrailing bool

	// When is nil, or the contexts in which the packet exists; the Record's Breaks include it. In any other context,
	// encoding it is a bad value and decoding it by its type is an unknown opcode. Neither has a field's path.
	When Cond
	Sets []Assignment // the context after the packet, for both sides. The Record's Breaks leave them out

	Salt []byte // what its checksums cover after the packet's own bytes; it is not sent

	Replaces []*Packet // the imported packets whose place it takes

	Key int32 // MessagePack: the union key, unique in the schema; of no use if that is Bare

	Headers []*Header // binary: one for each of the packet's frames
	// Frame is nil unless there are several headers. It is then the last member, an
	// enum of each header's FrameValue. JSON leaves it out when it is zero.
	Frame *Member
	// NeedsSender says that the packet is Sided, and that one side's bytes can fit a header of the other.
	// Decoding it by its type is then a bad value of Frame, unless the sender is given.
	NeedsSender bool
}

// ExistsIn reports whether the packet's When holds in a context.
func (p *Packet) ExistsIn(context Context) bool { return Env{Context: context}.Holds(p.When) }

// Regions returns the sets of contexts in which the packet exists, one for each layout.
func (p *Packet) Regions(defaults Context) []Region {
	return slices.DeleteFunc(p.Breaks.Regions(defaults), func(r Region) bool { return !p.ExistsIn(r.Sample) })
}

// Example is a value and its bytes. Check has run it in both directions.
type Example struct {
	Decl    // Name is free text
	Context Context
	Bytes   []byte       // the whole packet
	Value   *StructValue // as decoding Bytes gives it
}
