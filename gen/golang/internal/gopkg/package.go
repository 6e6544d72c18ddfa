// Package gopkg describes the Go package that is being generated, and renders its files.
package gopkg

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A Package is what one output is made from. The selection's packets, structs and enums are the ones to print.
type Package struct {
	gen.Selection
	Schema *model.Schema
	Name   string
	With   gen.Extras
}

// SecretHolders returns the output's records that hold a secret.
func (pkg *Package) SecretHolders() []*model.Record {
	return slices.DeleteFunc(pkg.Records(), func(r *model.Record) bool { return !r.HoldsSecret() })
}

func (pkg *Package) SentBy(side model.Direction) []*model.Packet {
	return slices.DeleteFunc(slices.Clone(pkg.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
}

func (pkg *Package) HasVersion() bool {
	return slices.ContainsFunc(pkg.Schema.Context, (*model.ContextVar).IsVersion)
}

// Records returns the output's packets, and then its structs.
func (pkg *Package) Records() []*model.Record {
	var records []*model.Record
	for _, p := range pkg.Packets {
		records = append(records, p.Record)
	}
	return append(records, pkg.Structs...)
}

func (pkg *Package) HasContext() bool { return len(pkg.Schema.Context) > 0 }

// OwnNames returns the exported names that the package declares without any extra.
func (pkg *Package) OwnNames() map[string]names.Claim {
	selected := *pkg.Schema
	selected.Enums, selected.Structs, selected.Packets = pkg.Enums, pkg.Structs, pkg.Packets
	taken := map[string]names.Claim{}
	for _, claim := range names.GoClaims(&selected) {
		if claim.Scope == names.GoPackageScope {
			taken[claim.Name] = claim
		}
	}
	return taken
}

// Render prints one file.
func (pkg *Package) Render(name string, fill func(*jen.File)) (gen.File, error) {
	f := jen.NewFile(pkg.Name)
	f.HeaderComment(pkg.Marker())
	fill(f)
	var source bytes.Buffer
	if err := f.Render(&source); err != nil {
		return gen.File{}, fmt.Errorf("printing %s: %w", name, err)
	}
	content, err := pkg.unescapeFields(source.Bytes())
	if err != nil {
		return gen.File{}, fmt.Errorf("printing %s: %w", name, err)
	}
	return gen.File{Name: name, Content: content}, nil
}

// Marker returns the comment that starts every file.
func (pkg *Package) Marker() string { return "// " + gen.Marker(pkg.Schema, "go") }

// TextFile returns a file whose source, from the imports on, is already Go.
func (pkg *Package) TextFile(name, source string) gen.File {
	return gen.File{Name: name, Content: fmt.Appendf(nil, "%s\n\npackage %s\n\n%s", pkg.Marker(), pkg.Name, source)}
}
