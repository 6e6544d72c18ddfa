// Package lower turns the records of a binary schema into functions of structured operations, once for
// every compiled target. It decides what is read, checked and written, and in which order. A printer
// keeps what belongs to its language: the cursor, how a fault returns, and how memory is had.
//
// The interpreter stays off this package, so that a mistake here cannot hide in both.
package lower

import (
	"github.com/pktgen/pktgen/internal/model"
)

// Mode is what a function does.
type Mode uint8

// The modes.
const (
	Decode Mode = iota
	Encode
	Size   // returns what Encode would write, for a record with no zlib block
	Skim   // goes to the end of a record, and keeps only the members that conditions and formulas read
	Diff   // of a struct that has Changes
	Patch  // its method Apply
	Follow // gives the context what a whole packet sets, or leaves it as it was and fails
)

func (m Mode) String() string {
	return [...]string{"decode", "encode", "size", "skim", "diff", "apply", "follow"}[m]
}

// Key names a function.
type Key struct {
	Mode   Mode
	Record *model.Record
	Packet *model.Packet // nil for a struct
	// Header is set for a packet that starts the input and need not fill it: one inside another, or one in a stream.
	Header *model.Header

	Lenient   bool // the struct lies in a lenient field
	Streaming bool // more input may come, so its end forgives nothing

	InBits bool // the struct lies in a bits block, which has this Order unless the mode is Size
	Order  model.Endian
}

// Whole returns the key for a packet that is all of the input or the output.
func Whole(mode Mode, p *model.Packet) Key { return Key{Mode: mode, Record: p.Record, Packet: p} }

// InStream returns the key that finds the end of a packet in a stream.
func InStream(mode Mode, h *model.Header) Key {
	return Key{Mode: mode, Record: h.Packet.Record, Packet: h.Packet, Header: h, Streaming: model.PacketForgives(h.Packet)}
}

// Items returns the wire form that the function is for.
func (k Key) Items() []model.Item { return (&model.Struct{Record: k.Record, InBits: k.InBits}).Items() }

// IsWhole reports whether the key is one that [Whole] returns.
func (k Key) IsWhole() bool { return k.Packet != nil && k.Header == nil }

// Func is one function.
type Func struct {
	Key
	Captures []*Var // a parameter for each of the record's
	Depth    *Var   // a parameter of a struct that holds itself, or nil
	// State is where a struct in a bits block starts: a decoder's bit, an encoder's [BitBuffer], or the bits that a
	// size has so far. The function changes these parameters for its caller, or if it is a size, returns the new one.
	State  []*Var
	Values []*Var // the structs that Diff compares, or the one that Apply changes
	Body   []Op

	Budgeted bool // what it allocates is charged to the packet's budget
}

// Target is what the lowering must know of a language.
type Target struct {
	MaxLength int64 // of a list or a text
	// MeasuresText says that a text's size on the wire is cheap to know, so that its count is written first and not patched.
	// A count in a bits block cannot be patched, so every target measures text there.
	MeasuresText bool
	// InlinesInBits is nil, or says which structs may be written out in a bits block, if they are small.
	InlinesInBits func(*model.Record) bool
	// NarrowWords says that only 32 bits are fast. A bits block is then read with [BitField], and written, in pieces of [NarrowPiece].
	NarrowWords bool
	// KnowsAbsence says that a member which a branch leaves out has no value, as opposed to a zero one. See [Presence].
	KnowsAbsence bool
	Passes       []Pass
}

// Pass rewrites a function's operations to be faster or shorter, and changes no result.
type Pass func(*Lowering, *Func)

// Lowering makes the functions of some packets for one target.
type Lowering struct {
	Target
	tested    map[*model.Member]bool
	bulky     map[Key]bool // not worth trying to inline again
	bitFields map[*model.Record]int
	presences Presences
}

// New returns the lowering of some packets and of all that they hold.
func New(packets []*model.Packet, target Target) *Lowering {
	var records []*model.Record
	for _, p := range packets {
		records = append(records, p.Record)
	}
	return &Lowering{Target: target, tested: testedIn(records), bulky: map[Key]bool{}, bitFields: map[*model.Record]int{}, presences: NewPresences(packets)}
}

// Func lowers one function, and runs the target's passes on it.
func (l *Lowering) Func(key Key) *Func {
	f := &Func{Key: key, Budgeted: key.Mode == Decode || key.Mode == Skim}
	s := scope{Lowering: l, record: key.Record, self: Self{key.Record}}
	s, f.Captures = s.withCaptures()
	if key.Record.Cycle != nil {
		f.Depth = &Var{Role: "depth", Of: Length}
		s.depth = f.Depth
	}
	f.Body = s.body(f)
	if key.Mode == Skim {
		f.Body = l.withoutStores(f.Body, false)
	}
	for _, pass := range l.Passes {
		if f.Values == nil && f.Mode != Follow { // no pass is for code that has no bytes
			pass(l, f)
		}
	}
	dropUnused(f)
	return f
}

// body returns the operations of a function, and gives that the parameters which only its mode has.
func (s scope) body(f *Func) []Op {
	value := func(role string) *Var {
		f.Values = append(f.Values, &Var{Role: role, Of: TypeOf(&model.Struct{Record: f.Record.Changes.Of})})
		return f.Values[len(f.Values)-1]
	}
	switch f.Mode {
	case Decode, Skim:
		return s.decode(f)
	case Encode:
		return s.encode(f)
	case Size:
		return s.size(f)
	case Follow:
		return s.follow(f.Packet)
	case Diff:
		return s.diff(f.Record.Changes, value("from"), value("to"))
	case Patch:
		return s.applyChanges(f.Record.Changes, value("target"))
	}
	panic(model.Unhandled{Case: f.Mode})
}
