package flat

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// changesByMember returns nil, unless the checker has made the record of `changes`.
func changesByMember(r *model.Record) map[*model.Member]*model.Change {
	if r.Changes == nil {
		return nil
	}
	all := map[*model.Member]*model.Change{}
	for _, change := range r.Changes.Members {
		for _, m := range []*model.Member{change.Changed, change.Near, change.By, change.Value} {
			all[m] = change
		}
	}
	return all
}

// Declared returns the struct that a record holds the changes of, or else the record.
func Declared(r *model.Record) *model.Record {
	for r.Changes != nil {
		r = r.Changes.Of
	}
	return r
}

// Declared returns a unit, which may be nil, under the name and the type that the schema gives: Player.x for PlayerChanges.xBy.
func (u *Unit) Declared() *Unit {
	if u == nil || u.Change == nil {
		return u
	}
	declared := *u
	declared.Change, declared.Member, declared.Owner = nil, u.Change.Of, u.Owner.Changes.Of
	brackets := strings.TrimPrefix(u.Name, u.Member.Name)
	if declared.Name = u.Change.Of.Name + brackets; brackets == "" {
		declared.Type = u.Change.Type
	}
	return &declared
}

// SameField reports whether two units, of which the second may be nil, come from one field of the schema.
func (u *Unit) SameField(other *Unit) bool {
	return u == other || other != nil && u.Change != nil && u.Change == other.Change && u.Outer == other.Outer
}

// Written returns the branches that the schema has, from the outermost in, without those of `changes` and `nullable`.
func (g *Guard) Written() []*Guard {
	return slices.DeleteFunc(g.Chain(), func(g *Guard) bool { return g.IsNullable || g.Owner.Changes != nil && !g.Choice.ByContext })
}
