// Package locals names the variables of a generated function, so that none hides another name.
package locals

import (
	"go/token"
	gotypes "go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen/golang/internal/helpers"
	"github.com/pktgen/pktgen/internal/names"
)

// reserved are the parameters, locals and packages of generated functions.
var reserved = strings.Fields("b c p h n w err whole given start size miss memory depth binary bits bytes math slices utf8")

// Names are the locals that are in scope in one function.
type Names struct {
	globals map[string]bool
	taken   []string // in order
	inScope map[string]bool
}

// New starts a function. The globals are the package's unexported names that come from the schema.
func New(globals map[string]bool) *Names {
	return &Names{globals: globals, inScope: map[string]bool{}}
}

// Take returns a name for a new local: the words in camel case, with a number if that would hide anything.
func (l *Names) Take(words string) string {
	base := names.Camel(words)
	if base == "" {
		base = "list" // in a list, and so without a name
	}
	name := base
	for n := 2; token.IsKeyword(name) || gotypes.Universe.Lookup(name) != nil || helpers.Names()[name] ||
		slices.Contains(reserved, name) || l.inScope[name] || l.globals[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	l.taken, l.inScope[name] = append(l.taken, name), true
	return name
}

// InBlock runs build, and then frees the names that it took.
func (l *Names) InBlock(build func()) {
	outer := len(l.taken)
	build()
	for _, name := range l.taken[outer:] {
		delete(l.inScope, name)
	}
	l.taken = l.taken[:outer]
}
