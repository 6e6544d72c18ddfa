package main

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/syntax"
)

// revision is the text of a schema, today or at a commit.
type revision struct {
	path    string // from the working directory, or a built-in name
	name    string // in reports
	data    []byte
	imports func(importer, arg string) (string, []byte, error)
	err     error // why there is no text

	declared *syntax.Node // see declaration
}

// declaration returns the value of `protocol`, which is empty if the text has none. Only pairing needs it, so it is parsed on demand.
func (v *revision) declaration() *syntax.Node {
	if v.declared == nil {
		v.declared = cmp.Or(syntax.Parse(v.name, v.data, new(diag.List)).Get("protocol"), &syntax.Node{}) // load reports the errors
	}
	return v.declared
}

func (v *revision) protocol() string { return v.declaration().Text }

func presentRevision(arg string) *revision {
	data, err := source.Read(arg)
	return &revision{path: arg, name: arg, data: data, imports: source.Importer(source.ReadImport), err: err}
}

// load passes over failing examples: a change to the wire breaks them, and that change is what was asked for.
func (v *revision) load(diags *diag.List) *model.Schema {
	if v.err != nil {
		diags.Errorf(diag.Pos{}, "%v", v.err)
		return nil
	}
	return check.Options{Import: v.imports, LayoutOnly: true}.Schema(v.name, v.data, diags)
}

// pair is what one report is about. A schema that is new has no old revision, and one that is gone has no new one.
type pair struct{ old, new *revision }

// counterpart returns the revision of the other side that has v's protocol, or nil. Of
// several it takes the one with v's path, or else one whose path v's own side does not have.
func (v *revision) counterpart(others, own []*revision) *revision {
	var same []*revision
	for _, other := range others {
		isKnown := v.protocol() != "" && other.protocol() != ""
		switch {
		case other.path == v.path && (!isKnown || other.protocol() == v.protocol()):
			return other
		case isKnown && other.protocol() == v.protocol():
			same = append(same, other)
		}
	}
	for _, other := range same {
		if !slices.ContainsFunc(own, func(peer *revision) bool { return peer.path == other.path }) {
			return other
		}
	}
	if len(same) == 0 {
		return nil
	}
	return same[0]
}

// pairProject gives every schema of the old config and of the new a pair. Peers know a schema by its protocol, not by its file.
func pairProject(olds, news []*revision, h *history) (pairs []pair) {
	left := slices.Clone(olds)
	for _, new := range news {
		old := new.counterpart(olds, news)
		if old != nil && old.path != new.path {
			old = cmp.Or(new.counterpart(left, news), old) // several of one protocol may have moved
		}
		if old == nil && source.IsPath(new.path) {
			old = formerSelf(new, olds, news, h)
		}
		left = slices.DeleteFunc(left, func(v *revision) bool { return v == old })
		pairs = append(pairs, pair{old, new})
	}
	for _, old := range left {
		pairs = append(pairs, pair{old, old.counterpart(news, olds)})
	}
	// No commit of the project changes a built-in schema.
	return slices.DeleteFunc(pairs, func(p pair) bool {
		return p.new != nil && !source.IsPath(p.new.path) && (p.old == nil || p.old.path == p.new.path)
	})
}

// formerSelf returns the past of a file that has a new protocol name, or that the old config did not name.
func formerSelf(new *revision, olds, news []*revision, h *history) *revision {
	old := h.file(new.path)
	if old == nil || old.protocol() == "" {
		return old
	}
	if heir := old.counterpart(news, olds); heir != nil && old.protocol() != new.protocol() && new.protocol() != "" {
		return nil // its old protocol lives on in another file
	}
	if named := old.counterpart(olds, nil); named != nil {
		return named
	}
	return old
}
