package codec

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Target is where the code is to run. Its value is the target's name.
type Target string

// The targets of a binary schema.
const (
	RunUO    Target = "runuo"    // C# 5
	ModernUO Target = "modernuo" // C# 14
	Plain    Target = "csharp"   // C# 9 on .NET Standard 2.1
)

// hasSpans reports whether bytes are spans, and not arrays.
func (t Target) hasSpans() bool { return t != RunUO }

// IsStruct reports whether a record is a struct, and not a class. Changes never are in C# 5,
// which would let Diff change a copy of a list's item in silence.
func (t Target) IsStruct(r *model.Record) bool {
	return t == ModernUO && !endsTreeByNull(r) || r.ValueType && (t != RunUO || r.Changes == nil)
}

// endsTreeByNull reports whether a record is a nullable member inside itself, which no struct can be.
func endsTreeByNull(r *model.Record) bool {
	return r.Cycle != nil && slices.ContainsFunc(r.Cycle.Records, func(holder *model.Record) bool {
		return slices.ContainsFunc(holder.Members, func(m *model.Member) bool {
			nullable, ok := m.Type.(*model.Nullable)
			return ok && model.RecordOf(nullable.Elem) == r
		})
	})
}

func (t Target) inputType() string {
	if t.hasSpans() {
		return "ReadOnlySpan<byte>"
	}
	return "byte[]"
}

func (t Target) outputType() string {
	if t.hasSpans() {
		return "Span<byte>"
	}
	return "byte[]"
}
