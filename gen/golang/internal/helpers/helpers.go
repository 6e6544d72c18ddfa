// Package helpers copies the declarations of package wire that generated code uses.
package helpers

import (
	"fmt"
	"go/format"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/internal/names"
)

// needed reports whether code that mentions these names needs the helper. A type brings its exported methods.
func (h *helper) needed(mentions map[string]bool) bool {
	if h.receiver != "" {
		return mentions[h.receiver] && (mentions[h.names[0]] || token.IsExported(h.names[0][1:]))
	}
	return slices.ContainsFunc(h.names, func(name string) bool { return mentions[name] })
}

// Names is every name that a helper declares at package level, which locals must not hide.
var Names = sync.OnceValue(func() map[string]bool {
	all, _ := library() // Generate reports the error
	declared := map[string]bool{}
	for _, h := range all {
		for _, name := range h.names {
			declared[name] = true
		}
	}
	return declared
})

// File returns a file of the declarations that the sources use, directly or not.
func File(pkg *gopkg.Package, name string, sources ...[]byte) (gen.File, error) {
	all, err := library()
	if err != nil {
		return gen.File{}, err
	}
	chosen := choose(all, roots(pkg, sources))
	var body strings.Builder
	imports := map[string]bool{}
	for _, h := range all {
		text, ok := chosen[h]
		if !ok {
			continue
		}
		fmt.Fprintf(&body, "\n%s\n", text)
		mentions := mentionsOf([]byte(text))
		for _, imported := range h.imports {
			if mentions[path.Base(imported)+"."] {
				imports[strconv.Quote(imported)] = true
			}
		}
	}
	file := pkg.TextFile(name, "import (\n"+strings.Join(slices.Sorted(maps.Keys(imports)), "\n")+"\n)\n"+body.String())
	if file.Content, err = format.Source(file.Content); err != nil {
		return gen.File{}, fmt.Errorf("printing %s: %w", name, err)
	}
	return file, nil
}

// roots returns what the printed sources mention, and the helpers that are the package's API.
func roots(pkg *gopkg.Package, sources [][]byte) map[string]bool {
	mentions := map[string]bool{}
	for _, source := range sources {
		maps.Copy(mentions, mentionsOf(source))
	}
	// A schema may use an exported name that is only taken when the schema has a version or a GUID.
	maps.DeleteFunc(mentions, func(name string, _ bool) bool { return token.IsExported(name) })
	mentions["PacketError"] = true
	if pkg.HasVersion() {
		mentions["PeerVersion"], mentions["ParsePeerVersion"] = true, true
	}
	if names.UsesGUID(pkg.Records()) {
		mentions["GUID"], mentions["ParseGUID"] = true, true
	}
	return mentions
}

// choose returns the text of each helper that the mentions lead to. A feature
// is a field that printed code sets in a literal, or a helper that is chosen.
func choose(all []*helper, mentions map[string]bool) map[*helper]string {
	features := map[string]bool{}
	for mention := range mentions {
		if field, isKey := strings.CutSuffix(mention, ":"); isKey {
			features[field] = true
		}
	}
	chosen := map[*helper]string{}
	for grew := true; grew; {
		grew = false
		for _, h := range all {
			if !h.needed(mentions) {
				continue
			}
			if text := h.text(features); text != chosen[h] {
				chosen[h], grew = text, true
				features[strings.TrimPrefix(h.names[0], ".")] = true
				maps.Copy(mentions, mentionsOf([]byte(text)))
			}
		}
	}
	return chosen
}
