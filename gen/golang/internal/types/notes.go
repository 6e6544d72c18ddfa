package types

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// memberNotes says, for the comments of a record's members, what their Go types
// do not: when they are sent, and what is refused.
func memberNotes(r *model.Record) map[*model.Member]string {
	limits, sent := limitNotes(r), model.SentWhen(r.Items)
	notes := map[*model.Member]string{}
	for _, m := range r.Members {
		var limit, when, optional, secret string
		if same := slices.Compact(limits[m]); len(same) == 1 {
			limit = same[0]
		}
		if sent[m] != nil {
			when = "Sent only if " + sent[m].String() + "."
		}
		if m.Optional {
			optional = "It is left off unless " + names.GoHas(m) + " is set."
		}
		if m.Secret {
			secret = "It is secret: fmt and log/slog do not show it."
		}
		notes[m] = spell.Sentences(limit, when, optional, secret)
	}
	return notes
}

// limitNotes returns a member's limits for each field that carries it.
func limitNotes(r *model.Record) map[*model.Member][]string {
	limits := map[*model.Member][]string{}
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			limits[item.Member] = append(limits[item.Member], limitNote(item.Type))
			if extent := model.ExtentOf(item.Type); extent != nil {
				for _, sentinel := range extent.Sentinels {
					limits[sentinel.Member] = append(limits[sentinel.Member], "If it is set, "+names.Go(item.Member.Name)+" must be empty.")
				}
			}
		case *model.Split:
			for _, part := range item.Parts {
				limits[part.Member] = append(limits[part.Member], limitNote(part.Type))
			}
		case *model.Const, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
			// They carry no member themselves.
		}
	})
	return limits
}

func limitNote(t model.Type) string {
	if e := model.ExtentOf(t); e != nil && e.IsCounted() && e.Count.Formula != nil && !readsComputed(e.Count.Formula) {
		return fmt.Sprintf("Its count must be %s.", e.Count.Formula)
	}
	switch t := t.(type) {
	case *model.Nullable:
		return spell.Sentences(limitNote(t.Elem), "It may be nil.")
	case *model.Int:
		if t.Allowed != t.Member.Range() {
			return fmt.Sprintf("From %s.", t.Allowed)
		}
	case *model.Float:
		if t.Steps != nil {
			limited := map[bool]string{false: "Limited", true: "Clamped"}[t.Steps.Clamp]
			return fmt.Sprintf("%s to %s, and sent in steps of %v.", limited, spell.FloatLimits(t), t.Steps.Size)
		}
		if t.Min != nil || t.Max != nil {
			return "Limited to " + spell.FloatLimits(t) + "."
		}
	case *model.Text:
		if room := t.Extent.N; t.Extent.IsFixed() {
			if t.Nul {
				room--
			}
			return fmt.Sprintf("Up to %d code units of %s.", room, t.Charset)
		}
		switch t.Charset {
		case model.ASCII, model.CP1251, model.CP1252:
			return fmt.Sprintf("Text in %s.", t.Charset)
		case model.UTF8, model.UTF16BE, model.UTF16LE: // which hold any text
		}
	case *model.Bytes, *model.List:
		if extent := model.ExtentOf(t); extent.IsFixed() {
			return fmt.Sprintf("Its length must be %d.", extent.N)
		}
	case *model.Any:
		return "The bytes of one MessagePack value of any kind, or none for nil."
	case *model.Bool, *model.Map, *model.Struct, *model.Nested, *model.Union, *model.Timestamp, *model.GUID:
	}
	return ""
}

// readsComputed reports whether a formula reads a field that no Go type has.
func readsComputed(x model.Operand) (reads bool) {
	model.Inspect(x, func(x model.Operand) {
		reads = reads || slices.ContainsFunc(model.PathOf(x), func(m *model.Member) bool { return m.Computed })
	}, nil)
	return reads
}
