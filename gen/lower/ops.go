package lower

import (
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Op is a statement. One that reads or writes bytes does so at the cursor, and moves that past them.
// A variable is in scope up to the end of the innermost [If], [Match], [Make], loop or function.
//
//sumtype:decl
type Op interface {
	// parts returns the expressions that the operation reads, some of which may be nil, and the blocks that it holds.
	parts() ([]Expr, []*[]Op)
}

// Site is what a fault is about.
type Site struct {
	Path   string     // from the function's record or, in a loop, from its item
	At     Expr       // a decoder's position to report, or nil
	Secret model.Type // if the path leads into a secret, which no message may quote
}

// Field returns the last name of the path, after which a local may be named.
func (s Site) Field() string { return s.Path[strings.LastIndex(s.Path, ".")+1:] }

// Let declares a variable. With a nil Value it is zero.
type Let struct {
	Var   *Var
	Value Expr
}

// Set assigns to a variable, a member, an item or, in the mode Follow, a context.
type Set struct{ Target, Value Expr }

// Clear makes a member zero or empty. Where decoders fill new values it has nothing to do.
type Clear struct {
	Target Expr
	// NotNull says that a list must be empty, also in a language whose new lists are null.
	NotNull bool
	Absent  bool // the member is left out, and not sent as zero
}

// Ensure gives a struct a value that is zero, in a language in which it may be null and is.
// With [Target.KnowsAbsence] it does the same for any member that has no value.
type Ensure struct{ Target Expr }

// CopyBytes gives a target a copy of some bytes. Unless it is Fresh, the target's memory may be used again.
type CopyBytes struct {
	Target, Value Expr
	Fresh         bool
}

// If runs the first case that holds, or Else.
type If struct {
	Subject Expr // if set, each case holds just when this is one of its Values
	Cases   []Case
	Else    []Op
}

// Case is a branch of an [If].
type Case struct {
	When   Expr
	Values []Expr
	Body   []Op
}

// Match runs the case for the struct that a union holds, or Else if that is nil or none of them.
type Match struct {
	Subject Expr
	Cases   []MatchCase
	Else    []Op // it declares nothing
}

// MatchCase is a branch of a [Match], in which Var is declared as the struct. That is only read.
type MatchCase struct {
	Var  *Var
	Body []Op
}

// Make gives a nullable or a union a value, which its body fills in as Var, and charges the budget for it.
// Var's type says which struct of a union that is. Unless it is Fresh, a value that the target has may be used again.
type Make struct {
	Var    *Var
	Target Expr
	Fresh  bool
	Site
	Body []Op
}

// Refuse leaves the function with a fault if When holds, or is nil.
type Refuse struct {
	When    Expr
	Problem Problem
	Site
}

// Return ends a function of the mode Size.
type Return struct{ Value Expr }

// Call runs the function for a record inside this one, and adds Path to its faults.
type Call struct {
	Key
	Value    Expr // nil if a skim has no use for it
	Captures []Expr
	Depth    Expr   // nil unless the record holds itself
	State    []*Var // for the function's own
	Site
}

// Run is cells of fixed sizes, side by side. A decoder makes sure of all their bytes at once,
// unless they are Checked already, and an encoder makes room for them at once.
type Run struct {
	Cells   []Cell
	Checked bool
}

// Cell is one field of a run. With no Constant and no Value, an encoder writes zeros.
type Cell struct {
	Size int
	Site
	Constant []byte
	IsOpcode bool // so another constant is an unknown opcode

	Body []Op // what a decoder does, with the cursor at the cell

	Value Expr // what an encoder writes: bytes, or a number as Word
	Word  model.Word
	Slot  *Var // if set, it is declared as the cell's position
}

// Bytes returns the size of the run.
func (r *Run) Bytes() (size int) {
	for _, cell := range r.Cells {
		size += cell.Size
	}
	return size
}

// Each runs its body for each item of a list, and adds Path and the index to its faults.
type Each struct {
	Index  *Var
	List   Expr // nil in a skim
	Count  Expr
	Of     *model.List
	Path   string
	Start  *Var // if set, it is declared as the position of the item
	Once   bool // it is no list, but a skim's mark around one level of a tree, and adds nothing to faults
	InBits bool
	Bit    *Var // for a decoder InBits: where the item starts, which a skim must note along with the cursor
	// Stride, unless it is 0, is the size of every item. The body then has one run, and a decoder has the bytes for all.
	Stride int
	Body   []Op
}

// Head reads a packet's header. It keeps the header's checks together for the passes.
type Head struct {
	Header *model.Header
	Body   []Op
}

// Identify runs dispatch on the input, and refuses any packet but this one.
type Identify struct{ Packet *model.Packet }

// Varint reads LEB128 of up to Bits bits into a new Uint64, and runs Body before it moves the cursor.
type Varint struct {
	Value *Var
	Bits  int
	Site
	Body []Op
}

// Until seeks a terminator every Step bytes, runs Body with the bytes before it in Size, and then passes it.
type Until struct {
	Size       *Var
	Terminator []byte
	Step       int
	OrEnd      bool // the end may stand for the terminator
	Site
	Body []Op
}

// Data makes text or bytes of the next Size bytes, which are there. It does not move the cursor.
type Data struct {
	Target Expr
	Of     model.Type // *model.Text or *model.Bytes
	Size   Expr
	Trim   Trim
	NoNul  bool // a NUL in what is left after trimming is a bad value
	Mend   bool // ill-formed text gets U+FFFD, and no fault
	Site
}

// Trim is what of a text's bytes is not text.
type Trim uint8

// The ways to trim.
const (
	KeepAll  Trim = iota
	FromNul       // the first NUL and all that follows
	FinalNul      // a NUL at the end
)

// Advance passes Count things of Unit bytes, which are there.
type Advance struct {
	Count Expr
	Unit  int
}

// Bytes returns how far the cursor moves.
func (o *Advance) Bytes() Expr { return times(o.Count, o.Unit) }

// MakeList gives a target Count items, and declares List as that list.
type MakeList struct {
	List          *Var
	Target, Count Expr
	Fresh         bool // the target's memory may be shared, and must not be used again
	Site
}

// Gather reads items into a list while More holds, and adds Path and the index to its body's faults.
type Gather struct {
	Index    *Var
	List     Expr // nil in a skim
	Of       *model.List
	More     Expr
	Expected Expr // how many items there will be, or nil if the bytes do not tell
	Site
	Body []Op
}

// Limit runs its body with the input ending after Size bytes, which are there, and then goes to that end.
type Limit struct {
	Name string
	Size Expr
	Body []Op
}

// IsFilled reports whether the body itself leaves the cursor at the limit.
func (o *Limit) IsFilled() bool {
	last, ok := o.Body[len(o.Body)-1].(*Finish)
	return ok && !last.Ignores && count[*FromEnd](o.Body) == 0
}

// FromEnd runs its body on the last Size bytes of the input, which are there, and then ends the input before them.
type FromEnd struct {
	Size int
	Body []Op
}

// Inflate runs Prefix, inflates the rest of the input to Size bytes, and runs Body on those. Every fault there has
// the site's position. If When is set and does not hold, it only runs Body, on no bytes.
type Inflate struct {
	When   Expr
	Prefix []Op
	Size   Expr
	Site
	Body []Op
}

// Finish refuses any bytes that are left, unless it Ignores them.
type Finish struct {
	Ignores bool
	Site
}

// Hold declares a variable for a list or bytes that an encoder reads more than once.
type Hold struct {
	Var   *Var
	Value Expr
}

// PutVarint writes a Uint64 as LEB128.
type PutVarint struct{ Value Expr }

// PutText writes text, and refuses what its charset lacks. With a Size, it refuses more than Room bytes, and fills up with zeros.
type PutText struct {
	Value      Expr
	Charset    model.Charset
	Size, Room int
	MayHoldNul bool // or else it refuses one
	Site
}

// PutBytes writes bytes.
type PutBytes struct {
	Value Expr
	Size  int // if it has been checked to be a constant, and otherwise 0
}

// Terminate writes a terminator, and refuses the bytes from Start on if a reader would find it among them.
type Terminate struct {
	Start      Expr
	Terminator []byte
	Step       int
	Site
}

// Store overwrites a word that has been written.
type Store struct {
	At    Expr
	Word  model.Word
	Value Expr
}

// StoreVarint writes a Uint64 over one byte that has been written, and moves all that follows if it needs more.
type StoreVarint struct {
	At, Value Expr
	HasRoom   bool // all of its bytes have been written, so nothing moves
}

// Widen moves all that has been written from a position on, to make room for By more bytes there. That may be none.
type Widen struct{ At, By Expr }

// BitBuffer is the bits that an encoder has not yet written: Filled of them, from 0 to 63, in the Uint64 Word. The first is
// its lowest if the order is Little, and else its highest. The word's other bits are zero.
type BitBuffer struct{ Word, Filled *Var }

// PutBits adds a Uint64 that fits Width bits, from 1 to 63, to a buffer, and writes the word whenever that is full.
type PutBits struct {
	BitBuffer
	Value Expr
	Width int
	Order model.Endian
}

// FlushBits writes the bytes that hold a buffer's bits. Its variables are set again before it is used again.
type FlushBits struct {
	BitBuffer
	Order model.Endian
}

// Deflate compresses the last Size bytes in place.
type Deflate struct{ Size Expr }

// Rewind drops all that has been written from a position on.
type Rewind struct{ To Expr }

// Recognize runs dispatch on the packet that has been written, and refuses it unless that finds this header on one of the sides.
type Recognize struct {
	Header *model.Header
	Sides  model.Direction
	Site
}

// PeekNumber reads a varint or a converted number of a header without moving the cursor, or else ends the search with a miss.
// It declares the number, its size and the offset of its end.
type PeekNumber struct {
	Value, Size, End *Var
	Field            string
	Offset           Expr
	Bits             int              // of a varint
	Converted        *model.Converted // or nil. See [Peek]
}

// Peeked ends the function that [Peek] returns, with a Uint64 and its size. That is 0 if the input ends inside it, and -1 if it is a bad value.
type Peeked struct{ Value, Size Expr }

// Found ends a search with a header. That is nil for a part of the tree that was not asked for.
type Found struct{ Header *model.Header }

// Missed ends a search at a field of the header.
type Missed struct {
	Why          Miss
	Field        string
	Offset, Size Expr
	Wanted       string        // with NoRoom: the field for which there is none
	Like         *model.Header // with Unknown: if set, the packet's size is told as in this header
}

// Miss is why a search has failed.
type Miss string

// The reasons.
const (
	CutOff        Miss = "cut off"
	Unknown       Miss = "unknown"
	NoRoom        Miss = "no room"         // the field is a length
	NoneAtAll     Miss = "none at all"     // this side sends nothing; there is no field
	NoneInContext Miss = "none in context" // nor in this context
)

// Stated ends a search with the size that a header's length gives, which is Bits plus Uncounted.
// It refuses a size below Least, and one for which Limited, unless that is nil, holds.
type Stated struct {
	Length                          *model.HeaderField
	Offset                          Expr
	Bits, Uncounted, Least, Limited Expr
}

func reads(exprs ...Expr) ([]Expr, []*[]Op) { return exprs, nil }

func (o *Let) parts() ([]Expr, []*[]Op)         { return reads(o.Value) }
func (o *Refuse) parts() ([]Expr, []*[]Op)      { return reads(o.When, o.At) }
func (o *Return) parts() ([]Expr, []*[]Op)      { return reads(o.Value) }
func (o *Identify) parts() ([]Expr, []*[]Op)    { return reads() }
func (o *Data) parts() ([]Expr, []*[]Op)        { return reads(o.Target, o.Size, o.At) }
func (o *Advance) parts() ([]Expr, []*[]Op)     { return reads(o.Count) }
func (o *MakeList) parts() ([]Expr, []*[]Op)    { return reads(o.Target, o.Count, o.At) }
func (o *Finish) parts() ([]Expr, []*[]Op)      { return reads() }
func (o *Hold) parts() ([]Expr, []*[]Op)        { return reads(o.Value) }
func (o *PutVarint) parts() ([]Expr, []*[]Op)   { return reads(o.Value) }
func (o *PutText) parts() ([]Expr, []*[]Op)     { return reads(o.Value) }
func (o *PutBytes) parts() ([]Expr, []*[]Op)    { return reads(o.Value) }
func (o *Terminate) parts() ([]Expr, []*[]Op)   { return reads(o.Start) }
func (o *Store) parts() ([]Expr, []*[]Op)       { return reads(o.At, o.Value) }
func (o *StoreVarint) parts() ([]Expr, []*[]Op) { return reads(o.At, o.Value) }
func (o *PutBits) parts() ([]Expr, []*[]Op)     { return reads(o.Word, o.Filled, o.Value) }
func (o *FlushBits) parts() ([]Expr, []*[]Op)   { return reads(o.Word, o.Filled) }
func (o *Ensure) parts() ([]Expr, []*[]Op)      { return reads(o.Target) }
func (o *CopyBytes) parts() ([]Expr, []*[]Op)   { return reads(o.Target, o.Value) }
func (o *Deflate) parts() ([]Expr, []*[]Op)     { return reads(o.Size) }
func (o *Rewind) parts() ([]Expr, []*[]Op)      { return reads(o.To) }
func (o *Recognize) parts() ([]Expr, []*[]Op)   { return reads() }
func (o *PeekNumber) parts() ([]Expr, []*[]Op)  { return reads(o.Offset) }
func (o *Peeked) parts() ([]Expr, []*[]Op)      { return reads(o.Value, o.Size) }
func (o *Widen) parts() ([]Expr, []*[]Op)       { return reads(o.At, o.By) }
func (o *Found) parts() ([]Expr, []*[]Op)       { return reads() }
func (o *Missed) parts() ([]Expr, []*[]Op)      { return reads(o.Offset, o.Size) }

func (o *Make) parts() ([]Expr, []*[]Op)    { return []Expr{o.Target, o.At}, []*[]Op{&o.Body} }
func (o *Head) parts() ([]Expr, []*[]Op)    { return nil, []*[]Op{&o.Body} }
func (o *Varint) parts() ([]Expr, []*[]Op)  { return nil, []*[]Op{&o.Body} }
func (o *Until) parts() ([]Expr, []*[]Op)   { return []Expr{o.At}, []*[]Op{&o.Body} }
func (o *FromEnd) parts() ([]Expr, []*[]Op) { return nil, []*[]Op{&o.Body} }
func (o *Limit) parts() ([]Expr, []*[]Op)   { return []Expr{o.Size}, []*[]Op{&o.Body} }

func (o *Each) parts() ([]Expr, []*[]Op) {
	if o.Bit != nil {
		return []Expr{o.List, o.Count, o.Bit}, []*[]Op{&o.Body}
	}
	return []Expr{o.List, o.Count}, []*[]Op{&o.Body}
}

func (o *Stated) parts() ([]Expr, []*[]Op) {
	return reads(o.Offset, o.Bits, o.Uncounted, o.Least, o.Limited)
}

func (o *Set) parts() ([]Expr, []*[]Op) {
	if is[*Var](o.Target) { // which is written, and not read
		return reads(o.Value)
	}
	return reads(o.Target, o.Value)
}

func (o *Clear) parts() ([]Expr, []*[]Op) {
	if is[*Var](o.Target) {
		return reads()
	}
	return reads(o.Target)
}

func (o *Call) parts() ([]Expr, []*[]Op) {
	exprs := append([]Expr{o.Value, o.Depth}, o.Captures...)
	for _, v := range o.State {
		exprs = append(exprs, v)
	}
	return exprs, nil
}

func (o *Gather) parts() ([]Expr, []*[]Op) {
	return []Expr{o.List, o.More, o.Expected, o.At}, []*[]Op{&o.Body}
}

func (o *Inflate) parts() ([]Expr, []*[]Op) {
	return []Expr{o.When, o.Size, o.At}, []*[]Op{&o.Prefix, &o.Body}
}

func (o *If) parts() (exprs []Expr, blocks []*[]Op) {
	for i := range o.Cases {
		exprs, blocks = append(exprs, o.Cases[i].When), append(blocks, &o.Cases[i].Body)
	}
	return append(exprs, o.Subject), append(blocks, &o.Else)
}

func (o *Match) parts() (exprs []Expr, blocks []*[]Op) {
	for i := range o.Cases {
		blocks = append(blocks, &o.Cases[i].Body)
	}
	return []Expr{o.Subject}, append(blocks, &o.Else)
}

func (o *Run) parts() (exprs []Expr, blocks []*[]Op) {
	for i := range o.Cells {
		if cell := &o.Cells[i]; cell.Value != nil {
			exprs = append(exprs, cell.Value)
		} else if len(cell.Body) > 0 {
			blocks = append(blocks, &cell.Body)
		}
	}
	return exprs, blocks
}
