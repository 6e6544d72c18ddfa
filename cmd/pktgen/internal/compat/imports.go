package compat

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func isImported(p *model.Packet) bool { return strings.Contains(p.Name, ".") }

// mergeImports makes one finding of a protocol that only one schema imports, in place of one for each of its declarations.
func (c *comparer) mergeImports(old, new []model.Decl) {
	for _, imported := range new {
		if !slices.Contains(model.Names(old), imported.Name) {
			c.drop(func(f *Finding) bool { return f.Pos.File == imported.Pos.File }, packetAdded, typeAdded, contextAdded)
			c.report(importAdded, diag.Pos{}, c.new.Pos, "%s is now imported", imported.Name).subject.addDeclared(declared{}, declared{owner: imported.Name})
		}
	}
	for _, imported := range old {
		if !slices.Contains(model.Names(new), imported.Name) {
			c.drop(func(f *Finding) bool { return f.OldPos.File == imported.Pos.File && f.New == nil }, packetRemoved, typeRemoved, contextChanged)
			c.report(importRemoved, imported.Pos, c.new.Pos, "%s is no longer imported", imported.Name)
		}
	}
}

func (c *comparer) drop(isFromImport func(*Finding) bool, rules ...*Rule) {
	c.findings = slices.DeleteFunc(c.findings, func(f *Finding) bool { return slices.Contains(rules, f.Rule) && isFromImport(f) })
}

// qualified returns a declaration's identity with the protocol that it is imported from, since two may have the same name.
func (c *comparer) qualified(d model.Decl) string {
	for _, s := range []*catalog{c.old, c.new} {
		for _, imported := range s.Imports {
			if imported.Pos.File == d.Pos.File {
				return imported.Name + "." + flat.Identity(d.Name)
			}
		}
	}
	return flat.Identity(d.Name)
}

// isNewlyReplaced reports whether a packet of the importer now gets all that an imported one did. That one is then as good as gone.
func (c *comparer) isNewlyReplaced(old, same *model.Packet) bool {
	heir := c.new.replacers[same]
	return heir != nil && c.old.replacers[old] == nil && len(old.Headers) == 1 &&
		c.sameAddress(old, heir) && old.From&^heir.From == 0 && c.Within(c.exists(old), c.exists(heir))
}
