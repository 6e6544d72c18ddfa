package compat

import (
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
)

// assignKeys says which steps of two programs stand for the same thing. A field is known by its path.
// If its struct was renamed, made or dissolved, it is known by the words at the end of its path.
func assignKeys(r *route, old, new *flat.Program) {
	oldPaths, newPaths := valuePaths(old), valuePaths(new)
	oldKeys, newKeys := map[string]string{}, map[string]string{}
	pair := func(oldKey, newKey func(string) string, allowed func(from, to string) bool) {
		gone, fresh := unkeyed(oldPaths, oldKeys, oldKey), unkeyed(newPaths, newKeys, newKey)
		for key, paths := range gone {
			for i, from := range paths {
				if len(fresh[key]) == len(paths) && allowed(from, fresh[key][i]) {
					oldKeys[from], newKeys[fresh[key][i]] = "="+from, "="+from
				}
			}
		}
	}
	pair(flat.Identity, flat.Identity, func(_, _ string) bool { return true })
	regrouped := func(from, to string) bool {
		return lacksHolder(r.newFlat, new, from) || lacksHolder(r.oldFlat, old, to)
	}
	// All of the path, as from src.x to srcX; the same inside a struct that was renamed; the field's own name.
	for _, n := range [][2]int{{math.MaxInt, math.MaxInt}, {2, 1}, {1, 2}, {1, 1}} {
		pair(lastWords(n[0]), lastWords(n[1]), regrouped)
	}
	setKeys(old, oldKeys)
	setKeys(new, newKeys)
	keyByName(old, new)
	for _, s := range new.Steps {
		if mates := old.ByKey[s.Key]; s.Variable != nil && len(mates) > 0 {
			s.Variable.Namesake = mates[0].Variable
		}
	}
}

// keyByName keys the computed fields and the flags of nullable values that both programs have under one path.
func keyByName(old, new *flat.Program) {
	named := func(p *flat.Program) map[string][]*flat.Step {
		steps := map[string][]*flat.Step{}
		for _, s := range p.Steps {
			if s.Is(flat.Count) && s.Unit.Name != "_" && (s.Has(flat.Flags) || s.Unit.Computed) {
				key := pick(s.Has(flat.Flags), "!", "~") + flat.Identity(localPath(p, s))
				steps[key] = append(steps[key], s)
			}
		}
		return steps
	}
	before, after := named(old), named(new)
	for key := range before {
		steps := slices.Concat(before[key], after[key])
		if after[key] == nil || slices.ContainsFunc(steps, func(s *flat.Step) bool { return s.Key != "" }) {
			continue
		}
		for _, s := range steps {
			s.Key = key
		}
		old.ByKey[key], new.ByKey[key] = before[key], after[key]
	}
}

// unkeyed groups the paths that have no key yet.
func unkeyed(paths []string, keys map[string]string, by func(string) string) map[string][]string {
	groups := map[string][]string{}
	for _, path := range paths {
		if keys[path] == "" {
			groups[by(path)] = append(groups[by(path)], path)
		}
	}
	return groups
}

// lastWords returns a function that joins the last n names of a path into one identifier.
func lastWords(n int) func(path string) string {
	return func(path string) string {
		parts := strings.Split(flat.Identity(path), ".")
		return strings.Join(parts[max(0, len(parts)-n):], "")
	}
}

// lacksHolder reports whether a program has no struct at the place of the one that holds path.
func lacksHolder(f *flat.Packet, p *flat.Program, path string) bool {
	dot := strings.LastIndex(path, ".")
	return dot > 0 && f.Unit(p.Prefix+path[:dot]) == nil
}

func localPath(p *flat.Program, s *flat.Step) string {
	return strings.TrimPrefix(s.Unit.Path, p.Prefix)
}

func valuePaths(p *flat.Program) (paths []string) {
	seen := map[string]bool{}
	for _, s := range p.Steps {
		if s.Kind == flat.Value && !seen[localPath(p, s)] {
			seen[localPath(p, s)] = true
			paths = append(paths, localPath(p, s))
		}
	}
	return paths
}

// setKeys keys values by their paths, and counts and optional markers by the values that they serve.
func setKeys(p *flat.Program, keys map[string]string) {
	p.ByKey = map[string][]*flat.Step{}
	for _, s := range p.Steps {
		s.Key = ""
		switch s.Kind {
		case flat.Value:
			s.Key = keys[localPath(p, s)]
		case flat.Optional:
			if first := find(s.Unit.Steps, func(s *flat.Step) bool { return s.Kind == flat.Value }); first != nil && keys[localPath(p, first)] != "" {
				s.Key = "?" + keys[localPath(p, first)]
			}
		case flat.Count:
			var served []string
			for _, user := range s.Users {
				if key := keys[localPath(p, user)]; user.Kind == flat.Value && key != "" && s.Serves() {
					served = append(served, "#"+key)
				}
			}
			if len(served) > 0 {
				s.Key = slices.Min(served)
			}
		case flat.Length, flat.Filler, flat.Align, flat.Open, flat.Close, flat.Test, flat.Jump, flat.Refuse: // known by their place alone
		}
		if s.Key != "" {
			p.ByKey[s.Key] = append(p.ByKey[s.Key], s)
		}
	}
}
