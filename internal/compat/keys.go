package compat

import (
	"slices"
	"strings"
)

// assignKeys says which steps of two programs stand for the same thing. A field is known by its path.
// If its struct was renamed, made or dissolved, it is known by its own name.
func assignKeys(r *route, old, new *program) {
	oldPaths, newPaths := old.valuePaths(), new.valuePaths()
	oldKeys, newKeys := map[string]string{}, map[string]string{}
	gone, fresh := map[string][]string{}, map[string][]string{}
	inNew := map[string]bool{}
	for _, path := range newPaths {
		inNew[path] = true
	}
	for _, path := range oldPaths {
		if inNew[path] {
			oldKeys[path], newKeys[path] = "="+path, "="+path
		} else {
			gone[leaf(path)] = append(gone[leaf(path)], path)
		}
	}
	for _, path := range newPaths {
		if newKeys[path] == "" {
			fresh[leaf(path)] = append(fresh[leaf(path)], path)
		}
	}
	for name, paths := range gone {
		if len(fresh[name]) != len(paths) {
			continue
		}
		for i, from := range paths {
			if to := fresh[name][i]; lacksHolder(r.newFlat, new, from) || lacksHolder(r.oldFlat, old, to) {
				oldKeys[from], newKeys[to] = "="+from, "="+from
			}
		}
	}
	old.setKeys(oldKeys)
	new.setKeys(newKeys)
	for _, s := range new.steps {
		if mates := old.byKey[s.key]; s.variable != nil && len(mates) > 0 {
			s.variable.namesake = mates[0].variable
		}
	}
}

func leaf(path string) string { return path[strings.LastIndex(path, ".")+1:] }

// lacksHolder reports whether a program has no struct at the place of the one that holds path.
func lacksHolder(f *flat, p *program, path string) bool {
	dot := strings.LastIndex(path, ".")
	return dot > 0 && f.units[p.prefix+path[:dot]] == nil
}

func (p *program) local(s *step) string { return strings.TrimPrefix(s.unit.path, p.prefix) }

func (p *program) valuePaths() (paths []string) {
	seen := map[string]bool{}
	for _, s := range p.steps {
		if s.kind == valueStep && !seen[p.local(s)] {
			seen[p.local(s)] = true
			paths = append(paths, p.local(s))
		}
	}
	return paths
}

// setKeys keys values by their paths, and counts and optional markers by the values that they serve.
func (p *program) setKeys(keys map[string]string) {
	p.byKey = map[string][]*step{}
	for _, s := range p.steps {
		s.key = ""
		switch s.kind {
		case valueStep:
			s.key = keys[p.local(s)]
		case optionalStep:
			if first := find(s.unit.steps, func(s *step) bool { return s.kind == valueStep }); first != nil && keys[p.local(first)] != "" {
				s.key = "?" + keys[p.local(first)]
			}
		case countStep:
			var served []string
			for _, user := range s.users {
				if key := keys[p.local(user)]; user.kind == valueStep && key != "" {
					served = append(served, "#"+key)
				}
			}
			if len(served) > 0 {
				s.key = slices.Min(served)
			}
		}
		if s.key != "" {
			p.byKey[s.key] = append(p.byKey[s.key], s)
		}
	}
}
