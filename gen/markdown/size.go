package markdown

import (
	"math/bits"

	"github.com/pktgen/pktgen/internal/model"
)

// sizes remembers the sizes of MessagePack records, which may hold each other many times over.
type sizes map[*model.Record]model.Size

// messageSize returns how many bytes a MessagePack packet is written in, before any compression.
func messageSize(s *model.Schema, p *model.Packet) model.Size {
	if s.Bare {
		return recordSize(p.Record, sizes{})
	}
	return keyedSize(p.Key, p.Record, sizes{})
}

// keyedSize returns the size of the array [key, record].
func keyedSize(key int32, r *model.Record, known sizes) model.Size {
	return model.Exactly(1 + intSize(model.Signed(int64(key)))).Plus(recordSize(r, known))
}

// holdsTree reports whether a value may hold a struct that holds itself, which ends the search for a greatest size.
func holdsTree(t model.Type) (found bool) {
	model.Held(t, func(r *model.Record) { found = found || r.Cycle != nil })
	return found
}

func stringSize(n int) int {
	return n + pick(n < 32, 1, pick(n < 1<<8, 2, pick(n < 1<<16, 3, 5)))
}

func recordSize(r *model.Record, known sizes) model.Size {
	if size, ok := known[r]; ok {
		return size
	}
	var size model.Size
	length := 0
	for _, m := range r.Members {
		size, length = size.Plus(typeSize(m.Type, known)), max(length, m.Key+1)
		if r.NamedKeys {
			size = size.Plus(model.Exactly(stringSize(len(m.KeyName))))
		}
	}
	header := pick(length < 16, 1, pick(length < 1<<16, 3, 5))
	known[r] = size.Plus(model.Exactly(header + length - len(r.Members))) // a gap is one nil
	return known[r]
}

func typeSize(t model.Type, known sizes) model.Size {
	switch t := t.(type) {
	case *model.Int:
		low, high := intSize(t.Allowed.Min), intSize(t.Allowed.Max)
		return model.Size{Min: pick(t.Allowed.Has(model.Num{}), 1, min(low, high)), Max: max(low, high)}
	case *model.Bool:
		return model.Exactly(1)
	case *model.Float:
		return model.Exactly(1 + t.Bits/8)
	case *model.Any:
		return model.Size{Min: 1, Max: model.Unbounded}
	case *model.Bytes:
		return model.Size{Min: 2, Max: model.Unbounded}
	case *model.Nullable:
		if holdsTree(t) {
			return model.Size{Min: 1, Max: model.Unbounded}
		}
		return model.Size{Min: 1, Max: typeSize(t.Elem, known).Max}
	case *model.Union:
		if holdsTree(t) {
			return model.Size{Min: 1, Max: model.Unbounded}
		}
		size := model.Exactly(1)
		for _, c := range t.Cases {
			size.Max = max(size.Max, keyedSize(c.Key, c.Struct.Record, known).Max)
		}
		return size
	case *model.Timestamp:
		return model.Size{Min: 6, Max: 15}
	case *model.GUID:
		return model.Exactly(stringSize(36))
	case *model.Struct:
		return recordSize(t.Record, known)
	case *model.Text, *model.List, *model.Map:
		return model.Size{Min: 1, Max: model.Unbounded}
	case *model.Nested: // binary only
	}
	panic(model.Unhandled{Case: t})
}

func intSize(n model.Num) int {
	if (model.Range{Min: model.Signed(-32), Max: model.Uint(127)}).Has(n) {
		return 1
	}
	width := pick(n.Negative(), bits.Len64(^n.Bits())+1, bits.Len64(n.Bits()))
	return 1 + model.Scalar{Bits: width}.Storage().Bits/8
}
