package schematest

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// bitsConstructs are those of bits blocks, steps and changes. They count only where a packet reaches them.
var bitsConstructs = []string{
	"lsb", "msb", "bits in bits", "bits without a length", "bits with a length",
	"0 bits", "1 bits", "57 to 63 bits", "64 bits", "range from a minimum", "64-bit range", "signed bits", "offset in bits", "bool in bits", "float in bits",
	"closed enum in bits", "closed flags in bits", "enum of an odd width", "const number in bits", "const bytes in bits",
	"count before bits", "count apart in bits", "count in several arms", "text in bits", "bytes in bits", "until end in bits", "list of lists in bits",
	"switch in bits", "context in bits", "tree in bits", "struct in and out", "in place in bits", "lenient in bits", "secret in bits",
	"step in bits", "step in bytes", "stored step in bits", "stored step in bytes", "varint step", "clamp", "coarse step",
	"changes", "list of changes", "near integer", "near step", "changes of a branch", "changes that come", "changes by context",
	"changes of a list", "changes of text", "changes of a struct",
}

// bitsCensus follows the wire of the packets of one schema.
type bitsCensus struct {
	census
	seen   map[model.Struct]bool
	uses   map[*model.Count]int
	inBits map[*model.Count]bool // of the counts that lie apart
}

func newBitsCensus(c census) bitsCensus {
	return bitsCensus{c, map[model.Struct]bool{}, map[*model.Count]int{}, map[*model.Count]bool{}}
}

func (c bitsCensus) packet(p *model.Packet) {
	c.items(p.Items, false)
	model.Walk(p.Items, func(item model.Item) {
		_, isBlock := item.(*model.Bits)
		c.note("bits with a length", isBlock && p.Headers[0].Length != nil)
		c.note("bits without a length", isBlock && p.Headers[0].Length == nil && !p.Headers[0].FillsInput)
	})
}

func (c bitsCensus) items(items []model.Item, inBits bool) {
	inside := map[model.Item]bool{}
	model.Walk(items, func(item model.Item) {
		inBits := inBits || inside[item]
		c.note("lenient in bits", inBits && model.IsLenient(item))
		switch item := item.(type) {
		case *model.Bits:
			c.note(model.BitOrderName(item.Order), true)
			c.note("bits in bits", inBits)
			model.Walk(item.Items, func(inner model.Item) { inside[inner] = true })
		case *model.Field:
			c.note("computed in bits", inBits && item.Is != nil)
			c.note("secret in bits", inBits && item.Member.Secret)
			model.WalkType(item.Type, func(t model.Type) { c.wireType(t, inBits) })
		case *model.Const:
			c.note("const number in bits", inBits && model.NumberForm(item.Type) != nil)
			c.note("const bytes in bits", inBits && model.NumberForm(item.Type) == nil)
		case *model.Count:
			c.inBits[item] = inBits
		case *model.Choice:
			c.note("switch in bits", inBits && item.Selector != nil)
			c.note("context in bits", inBits && item.ByContext)
		case *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
		}
	})
}

func (c bitsCensus) wireType(t model.Type, inBits bool) {
	if inBits {
		c.typeInBits(t)
	}
	if float, ok := t.(*model.Float); ok && float.Steps != nil {
		where := map[bool]string{true: "bits", false: "bytes"}[inBits]
		c.note("step in "+where, float.Steps.Origin != 0)
		c.note("stored step in "+where, float.Steps.Allowed.Min.Negative())
		c.note("varint step", isVarint(float.Form))
		c.note("clamp", float.Steps.Clamp)
		c.note("coarse step", float.IsCoarse())
	}
	if inner, ok := t.(*model.Struct); ok && !c.seen[*inner] {
		c.seen[*inner] = true
		c.note("struct in and out", c.seen[model.Struct{Record: inner.Record, InBits: !inBits}])
		c.items(inner.Items(), inBits)
	}
}

func (c bitsCensus) typeInBits(t model.Type) {
	if form := model.NumberForm(t); form != nil {
		width := model.Width(form)
		_, isRange := form.(model.BitRange)
		c.note("57 to 63 bits", width >= 57 && width < 64)
		c.note(fmt.Sprint(width, " bits"), true)
		c.note("range from a minimum", isRange && width > 0)
		c.note("64-bit range", isRange && width == 64)
		c.note("signed bits", !isRange && form.Holds().Signed)
	}
	if e := model.ExtentOf(t); e != nil {
		c.note("formula in count in bits", hasComputedCount(t))
		c.note("until end in bits", e.RunsToEnd())
		if e.IsCounted() && e.Count.Apart && e.Count.Formula == nil {
			c.uses[e.Count]++
			c.note("count before bits", !c.inBits[e.Count])
			c.note("count apart in bits", c.inBits[e.Count])
			c.note("count in several arms", c.uses[e.Count] > 1)
		}
	}
	switch t := t.(type) {
	case *model.Int:
		c.note("offset in bits", t.Offset != 0)
		c.note("closed enum in bits", t.Closed() && !t.Enum.Flags)
		c.note("closed flags in bits", t.Closed() && t.Enum.Flags)
		c.note("enum of an odd width", t.Enum != nil && !t.Closed() && model.Width(t.Form)%8 != 0)
	case *model.Bool:
		c.note("bool in bits", true)
	case *model.Float:
		c.note("float in bits", t.Steps == nil)
	case *model.Text:
		c.note("text in bits", true)
	case *model.Bytes:
		c.note("bytes in bits", true)
	case *model.List:
		_, ofLists := t.Item.(*model.List)
		item := model.RecordOf(t.Item)
		c.note("list of lists in bits", ofLists)
		c.note("list of changes", item != nil && item.Changes != nil)
	case *model.Struct:
		c.note("tree in bits", t.Record.Cycle != nil)
		c.note("in place in bits", t.Record.InPlace)
		if t.Record.Changes != nil {
			c.changes(t)
		}
	case *model.Nullable:
		c.note("nullable in bits", true)
	case *model.Union:
		c.note("union in bits", true)
	case *model.GUID:
		c.note("guid in bits", true)
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
}

func (c census) changes(t *model.Struct) {
	c["changes"] = true
	c.note("changes by context", slices.ContainsFunc(t.Items(), func(item model.Item) bool {
		choice, ok := item.(*model.Choice)
		return ok && choice.ByContext
	}))
	for _, change := range t.Record.Changes.Members {
		_, isFloat := change.Type.(*model.Float)
		_, isList := change.Type.(*model.List)
		_, isText := change.Type.(*model.Text)
		_, isUnion := change.Type.(*model.Union)
		_, isGUID := change.Type.(*model.GUID)
		c.note("changes of a union", isUnion)
		c.note("changes of a guid", isGUID)
		c.note("changes of a nullable", change.Type != model.NotNull(change.Type))
		c.note("near integer", change.Near != nil && !isFloat)
		c.note("near step", change.Near != nil && isFloat)
		c.note("changes of a branch", change.When != nil)
		c.note("changes that come", change.Comes)
		c.note("changes of a list", isList)
		c.note("changes of text", isText)
		c.note("changes of a struct", change.Inner() != nil)
	}
}
