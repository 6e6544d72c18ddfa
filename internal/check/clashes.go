package check

import (
	"cmp"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/names"
)

// clashes refuses names that would be one identifier in a target. A name is reported for the first such target only.
func (c *checker) clashes() {
	type identifier struct{ scope, name string }
	taken := map[identifier]names.Claim{}
	reported := map[diag.Pos]bool{}
	for _, second := range names.Claims(c.schema) {
		id := identifier{second.Scope, second.Name}
		first, clash := taken[id]
		if !clash {
			taken[id] = second
			continue
		}
		if cmp.Or(first.Pos.Line-second.Pos.Line, first.Pos.Col-second.Pos.Col) > 0 {
			first, second = second, first
		}
		pos := cmp.Or(second.Pos, c.schema.Pos)
		// The members of two types that clash with each other share a scope, and are no news.
		if reported[pos] || first.What == second.What {
			continue
		}
		reported[pos] = true
		if first.Pos.File == nil {
			c.errorf(pos, "%s and %s would both be %s in %s; choose another name", second.What, first.What, second.Name, second.Scope)
			continue
		}
		c.errorf(pos, "%s and %s on %v would both be %s in %s; choose another name",
			second.What, first.What, diag.Related(first.Pos), second.Name, second.Scope)
	}
}
