package golang

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// ErrNameClash is the kind of error for a schema that has a name that a word of --with needs.
var ErrNameClash = errors.New("name clash")

// extra is the exported names that one word of --with declares.
type extra struct {
	word      string
	wanted    bool
	inPackage []string
	onRecords []string // methods of every packet and struct
}

func (g *generator) extras() []extra {
	return []extra{
		{"stream", g.with.Stream, streamNames, nil},
		{"values", g.with.Values, []string{"PacketName"}, []string{"String", "Clone", "Equal"}},
		{"json", g.with.JSON, nil, []string{"MarshalJSON", "UnmarshalJSON"}},
	}
}

// checkExtras reports each name of the schema that an extra needs for itself. The checker cannot
// refuse these, because a schema is valid whatever its outputs ask for.
func (g *generator) checkExtras() error {
	taken := g.selectedNames()
	var clashes []error
	for _, e := range g.extras() {
		if !e.wanted {
			continue
		}
		check := func(scope, name, what string) {
			if claim, clash := taken[[2]string{scope, name}]; clash {
				clashes = append(clashes, fmt.Errorf("%v: %w: %s is %s in Go, and so is %s that `with: %s` adds: rename it, or leave out %[6]s",
					claim.Pos, ErrNameClash, claim.What, name, what, e.word))
			}
		}
		for _, name := range e.inPackage {
			check(names.GoPackageScope, name, "a declaration")
		}
		for _, r := range g.records() {
			for _, name := range e.onRecords {
				check(names.GoTypeScope(r), name, "a method of "+names.Go(r.Name))
			}
		}
	}
	return errors.Join(clashes...)
}

// selectedNames returns, by scope and name, what this output declares without any extra.
func (g *generator) selectedNames() map[[2]string]names.Claim {
	selected := *g.schema
	selected.Enums, selected.Structs, selected.Packets = g.Enums, g.Structs, g.Packets
	taken := map[[2]string]names.Claim{}
	for _, claim := range names.GoClaims(&selected) {
		taken[[2]string{claim.Scope, claim.Name}] = claim
	}
	return taken
}

// records returns the output's packets, and then its structs.
func (g *generator) records() []*model.Record {
	var records []*model.Record
	for _, p := range g.Packets {
		records = append(records, p.Record)
	}
	return append(records, g.Structs...)
}
