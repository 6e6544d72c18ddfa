package codec

import "github.com/pktgen/pktgen/internal/model"

// A decoder charges what it is about to allocate to the packet's budget. These are the sizes on a 64-bit runtime, roughly.
const (
	referenceBytes    = 8
	objectHeaderBytes = 16
	listObjectBytes   = 32 // of a List<T>, without its array
)

// slotBytes returns what a value takes in the array or record that holds it.
func (g *Output) slotBytes(t model.Type) int {
	switch t := t.(type) {
	case *model.Int:
		return t.Member.Storage().Bits / 8
	case *model.Bool:
		return 1
	case *model.Float:
		return t.Bits / 8
	case *model.Text, *model.Bytes, *model.List, *model.Union:
		return referenceBytes
	case *model.GUID:
		return model.GUIDSize
	case *model.Nullable:
		size := g.slotBytes(t.Elem)
		if g.isReference(t) {
			return size
		}
		return size + min(size, referenceBytes) // a bool, and its padding
	case *model.Struct, *model.Nested:
		if g.Target.IsStruct(model.RecordOf(t)) {
			return g.memberBytes(model.RecordOf(t))
		}
		return referenceBytes
	case *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

func (g *Output) memberBytes(r *model.Record) int {
	size, known := g.recordBytes[r]
	if known {
		return size
	}
	for _, m := range r.Members {
		size += g.slotBytes(m.Type)
		if m.Optional {
			size++
		}
	}
	const padding = referenceBytes - 1
	g.recordBytes[r] = min(max(size+padding, referenceBytes), model.Unbounded/4) &^ padding
	return g.recordBytes[r]
}

// objectBytes returns the size of a record that is a class.
func (g *Output) objectBytes(r *model.Record) int { return objectHeaderBytes + g.memberBytes(r) }

// itemObjectBytes returns what a list's item takes beside its slot. Text, bytes and lists pay for themselves.
func (g *Output) itemObjectBytes(t model.Type) int {
	if r := model.RecordOf(t); r != nil && !g.Target.IsStruct(r) {
		return g.objectBytes(r)
	}
	return 0
}
