// Package flat turns a binary packet into a flat run of steps, so that two spellings of the same bytes look alike.
package flat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// Program is a binary packet or a list's item as a flat run of steps. Structs are in place,
// split words are cut into their parts, and prefixes stand apart. A nullable value is a flag and a test.
type Program struct {
	Steps  []*Step
	Prefix string // of its steps' paths
	ByKey  map[string][]*Step
	End    Phases
}

// At returns a step, or nil at the end.
func (p *Program) At(index int) *Step {
	if index < len(p.Steps) {
		return p.Steps[index]
	}
	return nil
}

// Kind is what a step does.
type Kind uint8

// The kinds. Those from Test on only steer, and take no bytes.
const (
	Value    Kind = iota // a member
	Count                // a number that no member holds, but an encoder works out; see Role
	Length               // the length of a packet
	Filler               // padding or a constant
	Align                // the spare bits up to the next byte, if any
	Open                 // the start of a size block, a zlib block or a packet inside another
	Close                // its end
	Optional             // the packet may end here; if not, the steps up to Target follow
	Test                 // go on if Guard's condition holds, else go to Target
	Jump                 // go to Target
	Refuse
)

// Role is what a Count stands for.
type Role uint8

// The roles.
const (
	Measures Role = iota // the length of its users
	Tags                 // the case of its users, which are unions
	Flags                // whether a nullable value follows
	Computes             // the result of a formula of its own
)

// Step is one thing that a reader does.
type Step struct {
	Kind   Kind
	Index  int
	Target int
	Unit   *Unit
	Guard  *Guard
	Key    string // what the other schema's step for the same thing has too; empty if there is none

	Type model.Type // of a value, count or length
	Bits []int      // of a number: where its bits lie, highest first, counted from its first in the order of Packing
	Size int        // in bits; 0 if it varies
	Part *model.Part
	Word *model.Split

	Packing Packing
	Phases  Phases // where in a byte it may start

	Constant string // of a filler: a '0' or '1' for each bit; empty for padding

	Variable  *logic.Variable
	Sentinels []*logic.Variable
	Role      Role          // of a count
	Count     *Step         // that gives a value or block its length, or a union its tag
	From      logic.Formula // that gives those in its place
	Users     []*Step       // of a count; also those whose From only names it
	Formula   logic.Formula // what is written in a computed field
	item      func() *Program
	Recursive bool      // a list, a union or a struct that may hold it again
	Lenient   *Leniency // or nil
	field     *model.HeaderField
	Block     model.Item    // of an open or close: *Sized, *Zlib, or nil for a packet
	Header    *model.Header // of a header's field, and of a packet's open and close
	Opcode    bool
	IsPrefix  bool // a count that the schema does not declare apart
}

// Item returns the steps of an item of a list, of bytes or of a GUID, and otherwise nil. They are made on demand, since most are never compared.
func (s *Step) Item() *Program {
	if s.item == nil {
		return nil
	}
	return s.item()
}

// Varies reports whether a step is a number or a constant whose form has no fixed width.
func (s *Step) Varies() bool {
	switch form := model.FormOf(s.Type).(type) {
	case model.Varint:
		return true
	case *model.Converted:
		return !form.Size().Fixed()
	case model.Word, model.BitField, model.BitRange, model.Token, nil:
		return false
	default:
		panic(model.Unhandled{Case: form})
	}
}

// Leniency is the packet or field that says `lenient`.
type Leniency struct {
	Label string
	Owner *model.Record
	Pos   diag.Pos
}

// Unit is something that a schema declares. Its steps come and go together.
type Unit struct {
	model.Decl
	Path     string
	Outer    *Unit
	Owner    *model.Record
	Frame    *model.Header // if it is a field of one
	Member   *model.Member // or nil
	Type     model.Type    // with a member, or if it is computed
	Computed bool          // it is a field that a formula gives
	Change   *model.Change // that the member is one of, or nil
	What     string        // without: such as "padding"
	Steps    []*Step       // also those of the units inside it, but not those of a list's item
}

// Within returns a unit, which may be nil, as a packet has it whose item starts at a prefix.
func (u *Unit) Within(prefix string) *Unit {
	if u == nil {
		return nil
	}
	moved := *u
	moved.Path, moved.Outer = prefix+u.Path, u.Outer.Within(prefix)
	return &moved
}

// Guard is a branch, within those that enclose it.
type Guard struct {
	outer      *Guard
	Choice     *model.Choice
	Arm        *model.Arm // nil for the refusal
	Scope      *logic.Scope
	Owner      *model.Record
	IsNullable bool // it stands for a nullable value, and the schema does not have it
}

// Text spells the branch's own condition.
func (g *Guard) Text() string {
	if g.Arm == nil {
		return layout.ArmText(g.Choice, &model.Arm{})
	}
	return layout.ArmText(g.Choice, g.Arm)
}

// Chain returns the branches from the outermost in.
func (g *Guard) Chain() []*Guard {
	if g == nil {
		return nil
	}
	return append(g.outer.Chain(), g)
}

// Packet is a packet in one frame.
type Packet struct {
	*Program
	Header    *model.Header
	units     map[string]*Unit           // of members, by the identity of the path
	Variables map[string]*logic.Variable // by path; see also FlagPath
	Scope     *logic.Scope               // of its own members
}

// Unit returns the first member with a path, however that is spelled, or nil.
func (f *Packet) Unit(path string) *Unit { return f.units[Identity(path)] }

// Is reports whether there is a step, and it has that kind.
func (s *Step) Is(kind Kind) bool { return s != nil && s.Kind == kind }

// Serves reports whether a step only comes with others: a count with what it counts, a marker with its field, spare bits with their block.
func (s *Step) Serves() bool { return s.Is(Count) && !s.Has(Computes) || s.Is(Optional) || s.Is(Align) }

// Has reports whether there is a step, and it is a count with that role.
func (s *Step) Has(role Role) bool { return s.Is(Count) && s.Role == role }

// IsField reports whether a step is a value that stands for itself: a member's, or that of a formula.
func (s *Step) IsField() bool { return s.Is(Value) || s.Has(Computes) }

// Widest returns the outermost unit around a step whose own steps all pass a test.
func (p *Program) Widest(s *Step, test func(*Step) bool) *Unit {
	widest := s.Unit
	for _, u := range slices.Backward(p.Holders(s)) {
		if slices.ContainsFunc(u.Steps, func(s *Step) bool { return !s.Serves() && !test(s) }) {
			break
		}
		widest = u
	}
	return widest
}

// Holders returns the members that lead to a step within its program, from the outermost in.
func (p *Program) Holders(s *Step) (chain []*Unit) {
	for u := s.Unit; u != nil && u.Path != p.Prefix; u = u.Outer {
		chain = append(chain, u)
	}
	slices.Reverse(chain)
	return chain
}

// Adjacent reports whether two units follow each other in one branch of one record.
func (p *Program) Adjacent(first, second *Unit) bool {
	if first.Change != nil && second.Change != nil {
		return first.Outer == second.Outer && first.Change.Of.Index+1 == second.Change.Of.Index
	}
	end, start := first.Steps[len(first.Steps)-1], second.Steps[0]
	return first.Outer == second.Outer && end.Index+1 == start.Index && (end.Header == nil) == (start.Header == nil)
}

// Leading visits the steps whose place in the packet is known beforehand. Each starts some bits past a place in the header.
func (f *Packet) Leading(visit func(s *Step, from model.Place, bits int)) {
	from, bits := model.Place{}, 0
	for _, s := range f.Steps {
		switch {
		case s.field != nil && !s.field.Width.Fixed() && s.Header == f.Header && s.Unit.Outer == nil:
			visit(s, from, bits)
			from, bits = s.field.End(), 0
		case s.Is(Align):
			bits += -bits & 7
		case s.Size == 0 || s.IsScattered():
			return
		default:
			visit(s, from, bits)
			bits += s.Size
		}
	}
}
