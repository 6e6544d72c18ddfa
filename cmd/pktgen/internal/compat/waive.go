package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Waiver accepts the findings of one rule about one thing.
type Waiver struct {
	Rule *Rule
	Name string // of a packet, type, frame, context or the protocol; or Owner.member
}

// ParseWaiver reads RULE:NAME.
func ParseWaiver(text string) (Waiver, error) {
	ruleName, name, _ := strings.Cut(strings.TrimSpace(text), ":")
	if ruleName == "" || name == "" {
		return Waiver{}, fmt.Errorf("%q is not RULE:NAME, such as field-added:Move", text)
	}
	var known []string
	for _, rule := range Rules {
		if rule.Name == ruleName {
			return Waiver{rule, strings.TrimSpace(name)}, nil
		}
		known = append(known, rule.Name)
	}
	return Waiver{}, fmt.Errorf("there is no rule %q%s", ruleName, diag.Hint(ruleName, known))
}

func (w Waiver) String() string { return w.Rule.Name + ":" + w.Name }

// Waive marks the findings that the waivers cover, and returns the waivers that had no part in that.
func Waive(findings []*Finding, waivers []Waiver) (unused []Waiver) {
	given, used := map[Waiver]bool{}, map[Waiver]bool{}
	key := func(rule *Rule, name string) Waiver { return Waiver{rule, flat.Identity(name)} }
	for _, w := range waivers {
		given[key(w.Rule, w.Name)] = true
	}
	for _, f := range findings {
		for _, names := range f.namings() {
			if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !given[key(f.Rule, name)] }) {
				continue
			}
			f.Waived = true
			for _, name := range names {
				used[key(f.Rule, name)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(waivers), func(w Waiver) bool { return used[key(w.Rule, w.Name)] })
}

// subject is what a finding is about, in the names of the new schema and of the old.
type subject struct{ owners, members [2][]string }

// namings returns the ways to name a finding. One takes all of its names, so that
// a waiver for one packet does not pass a change to a struct that others hold too.
func (f *Finding) namings() [][]string {
	s := f.subject
	return [][]string{s.owners[0], s.owners[1], f.Packets, s.members[0], s.members[1]}
}

// Names returns the fewest names that waive a finding.
func (f *Finding) Names() (fewest []string) {
	for _, names := range f.namings() {
		if len(names) > 0 && (fewest == nil || len(names) < len(fewest)) {
			fewest = names
		}
	}
	return fewest
}

func (s *subject) addDeclared(old, new declared) {
	for i, d := range []declared{new, old} {
		if d.owner != "" {
			s.owners[i] = appendNew(s.owners[i], d.owner)
		}
		if d.member != "" {
			s.members[i] = appendNew(s.members[i], d.owner+"."+d.member)
		}
	}
}

func (s *subject) addChange(c *change) {
	of := func(u *flat.Unit) declared {
		switch {
		case u == nil:
			return declared{}
		case u.Frame != nil:
			return declared{owner: u.Frame.Frame.Name}
		case u.Member == nil || len(c.names) > 1:
			return declared{owner: u.Owner.Name}
		}
		return declared{u.Owner.Name, u.Member.Name}
	}
	if c.about != "" {
		s.addDeclared(declared{}, declared{owner: c.about})
	} else {
		s.addDeclared(of(c.from.Declared()), of(c.to.Declared()))
	}
}

// declared is a declaration of the top level, or a member of one.
type declared struct{ owner, member string }

func declarations(s *model.Schema) map[diag.Pos]declared {
	all := map[diag.Pos]declared{s.Pos: {owner: s.Name}}
	for _, v := range s.Context {
		all[v.Pos] = declared{owner: v.Name}
	}
	for _, e := range declaredEnums(s) {
		all[e.Pos] = declared{owner: e.Name}
		for _, m := range e.Members {
			all[m.Pos] = declared{e.Name, m.Name}
		}
	}
	for _, u := range s.Unions {
		all[u.Pos] = declared{owner: u.Name}
	}
	for _, imported := range s.Imports {
		all[imported.Pos] = declared{owner: imported.Name}
	}
	records := slices.DeleteFunc(slices.Clone(s.Structs), func(r *model.Record) bool { return r.Changes != nil })
	for _, p := range s.Packets {
		records = append(records, p.Record)
	}
	for _, r := range records {
		for _, m := range r.Members {
			all[m.Pos] = declared{r.Name, m.Name}
		}
		all[r.Pos] = declared{owner: r.Name}
	}
	return all
}
