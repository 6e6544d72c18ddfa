package compat

import (
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// program is a binary packet or a list's item as a flat run of steps. Structs are in place, split words
// are cut into their parts and prefixes stand apart, so that two spellings of the same bytes look alike.
type program struct {
	steps  []*step
	prefix string // of its steps' paths
	byKey  map[string][]*step
}

func (p *program) at(index int) *step {
	if index < len(p.steps) {
		return p.steps[index]
	}
	return nil
}

type stepKind uint8

const (
	valueStep    stepKind = iota // a member
	countStep                    // the count of a later value or block
	lengthStep                   // the length of a packet
	fillerStep                   // padding or a constant
	openStep                     // the start of a size block, a zlib block or a packet inside another
	closeStep                    // its end
	optionalStep                 // the packet may end here; if not, the steps up to target follow
	testStep                     // go on if guard's condition holds, else go to target
	jumpStep                     // go to target
	refuseStep
)

type step struct {
	kind   stepKind
	index  int
	target int
	unit   *unit
	guard  *guard
	key    string // what the other schema's step for the same thing has too; empty if there is none

	typ  model.Type // of a value, count or length
	bits []int      // of a number: where its bits lie, highest first, counted from the first on the wire
	size int        // in bits; 0 if it varies
	part *model.Part
	word *model.Split

	constant string // of a filler: a '0' or '1' for each bit; empty for padding

	variable  *variable
	sentinels []*variable
	count     *step   // of a value or block
	users     []*step // of a count
	item      *program
	block     model.Item    // of an open or close: *Sized, *Zlib, or nil for a packet
	header    *model.Header // of a header's field, and of a packet's open and close
	opcode    bool
}

// unit is something that a schema declares. Its steps come and go together.
type unit struct {
	model.Decl
	path   string
	outer  *unit
	owner  *model.Record
	member *model.Member // or nil
	typ    model.Type    // with a member
	what   string        // without: such as "padding"
	steps  []*step       // also those of the units inside it, but not those of a list's item
}

// guard is a branch, within those that enclose it.
type guard struct {
	outer  *guard
	choice *model.Choice
	arm    *model.Arm // nil for the refusal
	scope  *scope
	owner  *model.Record
}

func (g *guard) text() string {
	if g.arm == nil {
		return layout.ArmText(g.choice, &model.Arm{})
	}
	return layout.ArmText(g.choice, g.arm)
}

// chain returns the branches from the outermost in.
func (g *guard) chain() []*guard {
	if g == nil {
		return nil
	}
	return append(g.outer.chain(), g)
}

// flat is a packet in one frame.
type flat struct {
	*program
	header    *model.Header
	units     map[string]*unit     // of members, by path
	variables map[string]*variable // by path
}
