package markdown

import (
	"math/bits"

	"github.com/pktgen/pktgen/internal/model"
)

// sizes remembers the sizes of MessagePack records, which may hold each other many times over.
type sizes map[*model.Record]model.Size

// messageSize returns how many bytes a MessagePack packet is written in.
func messageSize(p *model.Packet) model.Size {
	return model.Exactly(1 + intSize(model.Signed(int64(p.Key)))).Plus(recordSize(p.Record, sizes{}))
}

func recordSize(r *model.Record, known sizes) model.Size {
	if size, ok := known[r]; ok {
		return size
	}
	var size model.Size
	length := 0
	for _, m := range r.Members {
		size, length = size.Plus(typeSize(m.Type, known)), max(length, m.Key+1)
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
	case *model.Bytes:
		return model.Size{Min: 2, Max: model.Unbounded}
	case *model.Nullable:
		return model.Size{Min: 1, Max: typeSize(t.Elem, known).Max}
	case *model.Struct:
		return recordSize(t.Record, known)
	}
	return model.Size{Min: 1, Max: model.Unbounded}
}

func intSize(n model.Num) int {
	if (model.Range{Min: model.Signed(-32), Max: model.Uint(127)}).Has(n) {
		return 1
	}
	width := pick(n.Negative(), bits.Len64(^n.Bits())+1, bits.Len64(n.Bits()))
	return 1 + model.Scalar{Bits: width}.Storage().Bytes()
}
