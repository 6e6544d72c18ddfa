package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// A decoder charges what it is about to allocate to the packet's budget. These are the sizes in a 64-bit V8, roughly.
const (
	slotBytes       = 8             // of a member or an item
	growthBytes     = 2 * slotBytes // for each item of an array that grows, beside its slot
	objectBytes     = 24
	boxedBytes      = 16 // a member that is no small integer
	bigintBytes     = 24
	stringBytes     = 24 // without its characters
	arrayBytes      = 48
	guidBytes       = stringBytes + 36
	typedArrayBytes = 200 // with its buffer, but without its bytes
	hiderBytes      = 272 // what withSecrets adds to an object
	secretBytes     = 224 // and for each of its secrets
)

// textCost returns the bytes of a string for each of its bytes on the wire.
func textCost(t *model.Text) int { return 2 / t.Charset.Unit() }

type costs struct {
	*shape.Shapes
	records map[*model.Record]int
}

func newCosts(shapes *shape.Shapes) *costs { return &costs{shapes, map[*model.Record]int{}} }

// item returns what an item of a list takes, without what its own counts add.
func (c *costs) item(t model.Type) int {
	if model.NumberForm(t) != nil && !model.IsBigInt(t) { // an array holds numbers as they are
		return slotBytes
	}
	return slotBytes + c.behindSlot(t)
}

func (c *costs) behindSlot(t model.Type) int {
	switch t := t.(type) {
	case *model.Bool, *model.Nullable, *model.Union: // what those hold is charged where it is made
		return 0
	case *model.Int:
		switch {
		case model.IsBigInt(t):
			return bigintBytes
		case t.Member.Bits < 32:
			return 0
		}
		return boxedBytes
	case *model.Float:
		return boxedBytes
	case *model.Text:
		return stringBytes
	case *model.Bytes:
		return typedArrayBytes
	case *model.GUID:
		return guidBytes
	case *model.List:
		return arrayBytes
	case *model.Struct, *model.Nested:
		return c.record(model.RecordOf(t))
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func (c *costs) record(r *model.Record) int {
	size, known := c.records[r]
	if !known {
		if size = objectBytes; c.Tag(r) != "" {
			size += slotBytes
		}
		if slices.ContainsFunc(r.Members, func(m *model.Member) bool { return m.Secret }) {
			size += hiderBytes
		}
		for _, m := range r.Members {
			if m.Secret {
				size += secretBytes
			}
			size = min(size+slotBytes+c.behindSlot(m.Type), model.Unbounded/4)
		}
		c.records[r] = size
	}
	return size
}

// spend charges count things of a size, if the function has a budget.
func (f *function) spend(count term, size int, site lower.Site) {
	switch {
	case !f.Budgeted:
		return
	case count.literal:
		count = small(int(count.most.Int64()) * size)
	case size > 1:
		count = join(count, "*", small(size))
	}
	f.do("spend", count, shape.String(site.Path), f.number(site.At))
}
