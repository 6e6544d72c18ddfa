package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Notes is a language's part in the comments on members.
type Notes struct {
	Name     func(string) string        // spells a member
	Optional func(*model.Member) string // says how it is left off
	Secret   string                     // says what hides one
	Null     string                     // says that one may be null, unless its type does
}

// Of says of each member of a record what its type does not: when it is sent, and what is refused.
func (n Notes) Of(r *model.Record) map[*model.Member]string {
	limits, sent := n.limits(r), model.SentWhen(r.Items)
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
			optional = n.Optional(m)
		}
		if m.Secret {
			secret = n.Secret
		}
		notes[m] = Sentences(limit, when, optional, secret)
	}
	return notes
}

// limits returns a member's limits for each field that carries it.
func (n Notes) limits(r *model.Record) map[*model.Member][]string {
	limits := map[*model.Member][]string{}
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			limits[item.Member] = append(limits[item.Member], n.limit(item.Type))
			if extent := model.ExtentOf(item.Type); extent != nil {
				for _, sentinel := range extent.Sentinels {
					limits[sentinel.Member] = append(limits[sentinel.Member], "If it is set, "+n.Name(item.Member.Name)+" must be empty.")
				}
			}
		case *model.Split:
			for _, part := range item.Parts {
				limits[part.Member] = append(limits[part.Member], n.limit(part.Type))
			}
		case *model.Const, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
			// They carry no member themselves.
		}
	})
	return limits
}

func (n Notes) limit(t model.Type) string {
	if e := model.ExtentOf(t); e != nil && e.IsCounted() && e.Count.Formula != nil && !readsComputed(e.Count.Formula) {
		return fmt.Sprintf("Its count must be %s.", e.Count.Formula)
	}
	switch t := t.(type) {
	case *model.Nullable:
		return Sentences(n.limit(t.Elem), n.Null)
	case *model.Int:
		if t.Allowed != t.Member.Range() {
			return fmt.Sprintf("From %s.", t.Allowed)
		}
	case *model.Float:
		if t.Steps != nil {
			limited := map[bool]string{false: "Limited", true: "Clamped"}[t.Steps.Clamp]
			return fmt.Sprintf("%s to %s, and sent in steps of %v.", limited, t.SpellLimits(), t.Steps.Size)
		}
		if t.Min != nil || t.Max != nil {
			return "Limited to " + t.SpellLimits() + "."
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

// readsComputed reports whether a formula reads a field that no generated type has.
func readsComputed(x model.Operand) (reads bool) {
	model.Inspect(x, func(x model.Operand) {
		reads = reads || slices.ContainsFunc(model.PathOf(x), func(m *model.Member) bool { return m.Computed })
	}, nil)
	return reads
}

// Sentences joins those parts of a comment that are not empty.
func Sentences(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			kept = append(kept, trimmed)
		}
	}
	return strings.Join(kept, " ")
}
