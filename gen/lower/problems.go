package lower

import "github.com/pktgen/pktgen/internal/model"

// Problem is what a [Refuse] has found. Each target has its own words for it. It is a bad value unless it says otherwise.
// Its expressions read no variable that the condition does not.
//
//sumtype:decl
type Problem interface{ isProblem() }

// Bad is a problem that every target puts in the same words. A new construct can use it without a change to any printer.
type Bad struct{ Words string }

// Cut is input that ends inside Size bytes: truncated.
type Cut struct{ Size int }

// CutBits is input that ends inside one of some cells, whose sizes are in bits: truncated. They start at the Int64 Bit, and
// end within Bytes, both counted from the cursor. The fault is that of the first cell that is cut, at the byte where it starts.
type CutBits struct {
	Bit, Bytes Expr
	Cells      []Cell
}

// TooManyBits is a count that promises more than the Int64 Left of bits can hold: truncated.
type TooManyBits struct{ Count, Left Expr }

// CutItem is input that ends inside one of a list's items, each of which is these cells: truncated.
type CutItem struct{ Cells []Cell }

// MissingItem is input that ends where an item should start: truncated.
type MissingItem struct{}

// TooMany is a count that promises more than the bytes left can hold: truncated.
type TooMany struct{ Count Expr }

// Unterminated is input that ends before a terminator: truncated.
type Unterminated struct{ Terminator []byte }

// Misfit is a number on the wire that its type in code cannot hold.
type Misfit struct {
	Value *Var
	In    model.Scalar
}

// OutOfRange is a number that breaks one of its type's limits.
type OutOfRange struct {
	Value  Expr
	Of     model.Type
	Breaks Bound
}

// Bound is a limit of a number.
type Bound string

// The limits.
const (
	Range   Bound = "range" // of an integer, or of a float with a step
	Names   Bound = "names" // of a closed enum
	AtLeast Bound = "at least"
	AtMost  Bound = "at most"
)

// BadLength is a count outside its limits.
type BadLength struct {
	Length  Expr
	Allowed model.Range
	Count   *model.Count  // if a decoder has read it
	Header  *model.Header // if it is a packet's length that a decoder has read
}

// WrongSize is a list or bytes with another length than its fixed one.
type WrongSize struct {
	Length Expr
	Want   int
}

// Mismatch is another number in the place of a constant: an unknown opcode, if IsOpcode.
type Mismatch struct {
	Found    Expr
	Want     uint64
	IsOpcode bool
}

// WrongChecksum is a checksum that the bytes do not give.
type WrongChecksum struct{ Found, Want Expr }

// Misstated is a packet's length that gives it Size bytes, which is too short for its frame or too long for the input: then truncated.
type Misstated struct {
	Header            *model.Header
	Size              Expr
	TooShort, TooLong Expr // the parts of the condition; the first may be nil
}

// Malformed is any fault that [CheckHeadersAtOnce] has folded into one check: in the header, or in the cells that follow it.
type Malformed struct {
	Header *model.Header
	Cells  []Cell
}

// NoLayout is a value for which a choice has no arm. Value is that of its selector, if it has one.
type NoLayout struct {
	Choice *model.Choice
	Value  Expr
}

// NoFrame is a frame member that names no header.
type NoFrame struct {
	Value    Expr
	Unchosen *model.Packet // set if the packet is Sided and the value is zero
}

// NotSent is a value in a member that a choice leaves out.
type NotSent struct{ Choice string }

// NotThere is a value in an optional member that is said not to be there.
type NotThere struct{ Member *model.Member }

// Missing is a member that is to be sent and has no value, in a target that [Target.KnowsAbsence].
type Missing struct{ Member Member }

// Absent is a packet outside the contexts in which it exists: an unknown opcode, for a decoder.
type Absent struct{ When model.Cond }

// TooDeep is a tree with more levels than its schema allows.
type TooDeep struct{ MaxDepth int }

// Lost is any problem after which a skim cannot tell the packet's size. With IfStrict that is so only in a packet that forgives nothing.
type Lost struct{ IfStrict bool }

// Complaint is a problem that quotes one number, between two parts of a sentence that every target shares.
type Complaint struct {
	Before string
	Value  Expr
	After  string
}

func (Bad) isProblem()           {}
func (Complaint) isProblem()     {}
func (Cut) isProblem()           {}
func (CutBits) isProblem()       {}
func (TooManyBits) isProblem()   {}
func (CutItem) isProblem()       {}
func (MissingItem) isProblem()   {}
func (TooMany) isProblem()       {}
func (Unterminated) isProblem()  {}
func (Misfit) isProblem()        {}
func (OutOfRange) isProblem()    {}
func (BadLength) isProblem()     {}
func (WrongSize) isProblem()     {}
func (Mismatch) isProblem()      {}
func (WrongChecksum) isProblem() {}
func (Misstated) isProblem()     {}
func (Malformed) isProblem()     {}
func (NoLayout) isProblem()      {}
func (NoFrame) isProblem()       {}
func (NotSent) isProblem()       {}
func (NotThere) isProblem()      {}
func (Missing) isProblem()       {}
func (Absent) isProblem()        {}
func (TooDeep) isProblem()       {}
func (Lost) isProblem()          {}
