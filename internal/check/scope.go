package check

import (
	"maps"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// recordBuilder is what the blocks of one record share.
type recordBuilder struct {
	*checker
	record   *model.Record
	members  map[string]*model.Member
	keys     map[int]*model.Member // MessagePack
	keyNames map[string]*model.Member
	computed map[string]*model.Member
	awaited  []awaited
	isWire   bool   // these are the digits of a converted type
	forU64   bool   // and that is a u64
	inFrame  *frame // if these are a frame's fields
	broken   bool   // it holds a type that has an error, reported elsewhere
}

// block is a list of items being built: a record's body, a branch, or the contents of a sized or zlib block.
type block struct {
	*recordBuilder
	parent *block // may belong to the record around a struct that is declared in place

	items      []model.Item
	names      map[string]*binding
	countNames map[string]int            // for each name that an extent takes its count from, the last item that does
	position   int                       // of the item that is being read
	usedCounts map[*model.Count]diag.Pos // on the path through this block
	tagNames   map[string]int            // as countNames, for the tags of unions
	known      []model.Cond              // what holds on that path
	ending     *ending
	compressed bool
}

// binding is what a field's name stands for from its declaration on.
type binding struct {
	pos      diag.Pos
	member   *model.Member // or else it is a constant or padding, or is broken
	count    *model.Count  // whose member is computed, if any formula reads it
	carries  bool          // some path puts the member of this name on the wire
	mayLack  bool          // it is not there on every path
	isBroken bool
}

// ending is an item that reads up to the end of its packet or block.
type ending struct {
	pos   diag.Pos
	what  string
	guard *model.Member // if it is an optional field, which blocks may follow
}

func (c *checker) newRecord(decl model.Decl, outer *block) *block {
	builder := &recordBuilder{
		checker: c, record: &model.Record{Decl: decl, Breaks: model.Breaks{}},
		members: map[string]*model.Member{}, computed: map[string]*model.Member{},
		keys: map[int]*model.Member{}, keyNames: map[string]*model.Member{},
	}
	return builder.newBlock(outer)
}

func (r *recordBuilder) newBlock(parent *block) *block {
	b := &block{recordBuilder: r, parent: parent, names: map[string]*binding{}, usedCounts: map[*model.Count]diag.Pos{}}
	if parent != nil {
		b.known = parent.known
	}
	return b
}

// startRecord begins a definition's record, which its own fields may then hold.
func (c *checker) startRecord(def *definition, outer *block) *block {
	b := c.newRecord(def.Decl, outer)
	def.record, c.facts[b.record] = b.record, &recordFacts{fields: b.names}
	if c.binary() {
		b.record.Size.Max = model.Unbounded
	}
	return b
}

// finish completes the record of a top-level block, but for what settle works out.
func (b *block) finish(errorsBefore int) {
	r, facts := b.record, b.facts[b.record]
	r.Items, r.OpenEnded, r.Compressed = b.items, b.ending != nil, b.compressed
	b.resolveComputed()
	facts.ending, facts.broken, facts.quiet = b.ending, b.isBrokenSince(errorsBefore), b.broken
}

func (b *block) isBrokenSince(errorsBefore int) bool {
	return b.broken || b.diags.Errors() > errorsBefore
}

// lookup returns the innermost binding of a name, and the block that has it.
func (b *block) lookup(name string) (*binding, *block) {
	for ; b != nil; b = b.parent {
		if found := b.names[name]; found != nil {
			return found, b
		}
	}
	return nil, nil
}

func (b *block) visibleNames() []string {
	var names []string
	for ; b != nil; b = b.parent {
		names = append(names, slices.Sorted(maps.Keys(b.names))...)
	}
	return names
}

// declare binds a name, as broken until the caller says what it is. It returns nil if the name cannot be used.
func (b *block) declare(name string, pos diag.Pos) *binding {
	bound := &binding{pos: pos, isBroken: true}
	if name == "_" {
		return bound
	}
	if first, owner := b.lookup(name); first != nil && owner.record == b.record {
		b.errorf(pos, "%s is already a field of %s, on %v; a name may repeat only in the branches of one if or switch", name, b.record.Name, diag.Related(first.pos))
		return nil
	}
	b.names[name] = bound
	if !b.validName(name, pos) {
		return nil
	}
	return bound
}

// addMember binds a name to a new member, or to the one that another branch gave it.
func (b *block) addMember(bound *binding, decl model.Decl, t model.Type, optional bool) *model.Member {
	if decl.Name == "_" {
		b.errorf(decl.Pos, "_ is only for padding and constants; give this field a name, a `const` or the type pad")
		return nil
	}
	member := b.members[decl.Name]
	switch {
	case member == nil:
		member = &model.Member{Decl: decl, Owner: b.record, Index: len(b.record.Members), Type: t, Optional: optional}
		b.members[decl.Name] = member
		b.record.Members = append(b.record.Members, member)
	case !model.SameInCode(member.Type, t):
		b.errorf(decl.Pos, "%s is %s here but %s on %v; branches that share a name must give it one type in code", decl.Name, t, member.Type, diag.Related(member.Pos))
		return nil
	case member.Optional != optional:
		b.errorf(decl.Pos, "%s must be optional in all of its branches or in none; it is also on %v", decl.Name, diag.Related(member.Pos))
		return nil
	case member.Doc == "":
		member.Doc = decl.Doc
	}
	b.widenLimits(member, t)
	*bound = binding{pos: decl.Pos, member: member, carries: true}
	return member
}

// capture lets the records from here out to a member's owner read it.
func (b *block) capture(member *model.Member) {
	b.isRead[member] = true
	for ; b.record != member.Owner; b = b.parent {
		if !slices.Contains(b.record.Captures, member) {
			b.record.Captures = append(b.record.Captures, member)
		}
	}
}

// claimCount lets the extent at pos say what a count is, unless an earlier one on the path has.
func (b *block) claimCount(count *model.Count, pos diag.Pos) bool {
	for outer := b; outer != nil; outer = outer.parent {
		if _, used := outer.usedCounts[count]; used {
			return false
		}
	}
	b.usedCounts[count] = pos
	return true
}

// contextVar is the module's, but a converted type is the same in every context.
func (b *block) contextVar(name string) *model.ContextVar {
	if b.isWire {
		return nil
	}
	return b.module.contextVar(name)
}

// absorb makes known what the alternative inner blocks declare and use. A sized or zlib block has one.
func (b *block) absorb(inner ...*block) {
	declaredIn, usedIn := map[string]int{}, map[*model.Count]int{}
	for _, child := range inner {
		b.compressed = b.compressed || child.compressed
		for name, bound := range child.names {
			declaredIn[name]++
			if bound.count != nil { // it has been settled as one that nothing reads
				bound = &binding{pos: bound.pos}
			}
			merged := b.names[name]
			if merged == nil {
				merged = &binding{pos: bound.pos, member: bound.member}
				b.names[name] = merged
			}
			merged.mayLack = merged.mayLack || bound.mayLack || bound.member != merged.member
			merged.carries = merged.carries || bound.carries
			merged.isBroken = merged.isBroken || bound.isBroken
		}
		for count, pos := range child.usedCounts {
			if own := child.names[count.Name]; count.Formula == nil && (own == nil || own.count != count) {
				usedIn[count]++
				b.usedCounts[count] = pos
			}
		}
	}
	for name, n := range declaredIn {
		b.names[name].mayLack = b.names[name].mayLack || n < len(inner)
	}
	for count, n := range usedIn {
		if n < len(inner) {
			b.errorf(b.usedCounts[count], "%s counts this in one branch but nothing in another; a count must be used on every path, or say what to write with `is`", count.Name)
		}
	}
}
