// Package memory knows what generated values take in memory, and prints the methods that weigh them.
package memory

import (
	"slices"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

const wordBytes = 8

// Size returns the bytes of a Go value on a 64-bit machine, without what it refers to.
func Size(t model.Type) int {
	size, _ := memoryLayout(t)
	return size
}

func memoryLayout(t model.Type) (size, alignment int) {
	switch t := t.(type) {
	case *model.Int:
		return t.Member.Storage().Bits / 8, t.Member.Storage().Bits / 8
	case *model.Bool:
		return 1, 1
	case *model.Float:
		return t.Bits / 8, t.Bits / 8
	case *model.GUID:
		return 16, 1
	case *model.Text, *model.Union:
		return 2 * wordBytes, wordBytes
	case *model.Bytes, *model.List, *model.Timestamp, *model.Any:
		return 3 * wordBytes, wordBytes
	case *model.Map:
		return wordBytes, wordBytes
	case *model.Nullable:
		if spell.IsPointer(t) {
			return wordBytes, wordBytes
		}
		return memoryLayout(t.Elem)
	case *model.Struct, *model.Nested:
		return structLayout(model.RecordOf(t))
	default:
		panic(model.Unhandled{Case: t})
	}
}

func structLayout(r *model.Record) (size, alignment int) {
	roundUp := func(n, to int) int { return (n + to - 1) / to * to }
	alignment = 1
	for _, m := range r.Members {
		n, to := memoryLayout(m.Type)
		size, alignment = roundUp(size, to)+n, max(alignment, to)
		if m.Optional {
			size++
		}
	}
	return min(roundUp(size, alignment), model.Unbounded), alignment
}

// Refers reports whether a value has memory outside itself.
func Refers(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID:
		return false
	case *model.Text, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Union, *model.Any:
		return true
	case *model.Struct, *model.Nested:
		return slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return Refers(m.Type) })
	default:
		panic(model.Unhandled{Case: t})
	}
}
