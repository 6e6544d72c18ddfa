package model

// Changes is what a struct that `{changes: Of}` stands for has beyond its ordinary fields and branches, which are all that a
// codec needs. Targets make two methods of it.
//
// Diff(from, to) sets every member. A member has changed if its two values differ as the wire would carry them; a value that
// cannot be sent is the same only as itself. A new value is stored as a decoder would give it, or as it is if it cannot be
// sent, so that the encoder refuses it. The near form is taken where the difference fits and both values can be sent,
// unless the float IsCoarse and the receiver would find another integer for the first. In a list's struct, a float is
// compared and stored as it is if branches send it in different ways, and a zero that a branch may leave out stays zero.
//
// A float that ClampsZero is sent whole if it was 0 and no longer is. The first value may be a new one that was never
// sent, and its receiver then holds 0 and not the limit.
//
// Apply(p) gives p each new value, and then clears the members that p's own conditions leave out. It refuses a near
// difference from or to a value outside the limits, and a result for which a switch outside lists has no case. Then p is as it was.
// No member holds a tree. Neither method lets two values share memory.
type Changes struct {
	Of      *Record
	Members []*Change // one for each of Of's
}

// Change is the members that tell of one member of the original struct.
type Change struct {
	Of   *Member
	Type Type // of that member, in a bits block

	// When is nil, or the condition on other members under which the original carries this one.
	When Cond
	// Comes says that When is set, and that the zero which an absent member holds cannot be sent as it is. Diff then
	// says that nothing has changed if the second value lacks the member, and otherwise sends all of it if the first does.
	Comes bool

	Changed  *Member // a bool
	Value    *Member // the new value or, for a struct, its changes
	Near, By *Member // nil, or a bool and the signed difference that stands in place of Value if that is set
}

// Inner returns the changes of a member that is a struct, and otherwise nil.
func (c *Change) Inner() *Changes {
	if r := RecordOf(c.Value.Type); r != nil {
		return r.Changes
	}
	return nil
}
