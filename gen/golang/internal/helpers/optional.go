package helpers

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// onlyDirective starts a comment of package wire that makes the statement, case, field or constant below it optional.
const onlyDirective = "//only:"

// An optionalPart is whole lines of a helper that only some outputs can reach.
type optionalPart struct {
	from, to int      // in the helper's source
	features []string // any one of them keeps it
}

// optionalParts returns the marked parts of a declaration, whose source begins at start.
func optionalParts(decl ast.Decl, comments []*ast.CommentGroup, start token.Pos, source string) (parts []optionalPart) {
	for _, group := range comments {
		directive := group.List[len(group.List)-1]
		features, marked := strings.CutPrefix(directive.Text, onlyDirective)
		if !marked || directive.Pos() < decl.Pos() || directive.Pos() > decl.End() {
			continue
		}
		from, end := int(directive.Pos()-start), int(nodeAfter(decl, directive.End()).End()-start)
		parts = append(parts, optionalPart{
			from:     strings.LastIndexByte(source[:from], '\n') + 1,
			to:       end + strings.IndexByte(source[end:], '\n') + 1,
			features: strings.Split(features, ","),
		})
	}
	return parts
}

// nodeAfter returns the largest node that starts first after pos.
func nodeAfter(decl ast.Decl, pos token.Pos) ast.Node {
	for node := range ast.Preorder(decl) {
		if node.Pos() > pos {
			return node
		}
	}
	return decl
}

// text returns the helper's source without its directives, and without the parts whose features are not used.
func (h *helper) text(used map[string]bool) string {
	var text strings.Builder
	next := 0
	for _, part := range h.optional {
		if part.from < next {
			continue // inside a part that has been left out
		}
		text.WriteString(h.source[next:part.from])
		next = part.to
		if slices.ContainsFunc(part.features, func(feature string) bool { return used[feature] }) {
			next = part.from + strings.IndexByte(h.source[part.from:], '\n') + 1
		}
	}
	return text.String() + h.source[next:]
}
