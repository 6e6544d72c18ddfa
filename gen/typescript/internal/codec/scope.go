package codec

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/names"
)

// scope is what is known in a block, or in a part of an expression.
type scope struct {
	outer   *scope
	isBlock bool
	checked map[lower.Expr]term // the locals that hold an encoder's values, once their types have been checked
	facts   map[any]bool        // of the types below
}

type (
	narrowing string               // the compiler knows this expression's value
	presence  struct{ lower.Expr } // this member has a value or, in an encoder, must have
)

func (f *function) enter(isBlock bool, body func()) {
	f.scope = &scope{outer: f.scope, isBlock: isBlock, checked: map[lower.Expr]term{}, facts: map[any]bool{}}
	body()
	f.scope = f.scope.outer
}

// inBlock prints the statements between two braces.
func (f *function) inBlock(body func()) { f.indented(func() { f.enter(true, body) }) }

// supposing runs something after which its facts no longer hold. Its locals do.
func (f *function) supposing(body func()) { f.enter(false, body) }

func (s *scope) knows(fact any) bool { return s != nil && (s.facts[fact] || s.outer.knows(fact)) }

func (s *scope) local(place lower.Expr) (term, bool) {
	for ; s != nil; s = s.outer {
		if local, ok := s.checked[place]; ok {
			return local, true
		}
	}
	return term{}, false
}

func (s *scope) forget(place lower.Expr) {
	for ; s != nil; s = s.outer {
		delete(s.checked, place)
	}
}

func (s *scope) block() *scope {
	for !s.isBlock {
		s = s.outer
	}
	return s
}

// reserved are the words of the language, and the names that printed functions use for themselves.
var reserved = strings.Fields(`arguments async await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private protected
	public return static super switch this throw true try typeof undefined var void while with yield
	as bigint boolean never number string inflateSync zlibSync
	at changes context depth error field foundFrame from i j k packet r senders target to value w`)

// declaredByNeed matches the names of the declarations that [module.declare] may yet make.
var declaredByNeed = regexp.MustCompile(`^(anySetIn|await|crcOf|empty|follow|namedIn|pageOf|peek|read|sizeIn|skim|tagOf|write)[\p{Lu}\d]`)

// name returns an unused name for a local, such as nameCount.
func (f *function) name(field, role string) string {
	base := cmp.Or(names.Camel(names.Pascal(field)+names.Pascal(role)), "unnamed")
	if slices.Contains(reserved, base) || f.printers[base] != nil {
		base += "Value"
	}
	if declaredByNeed.MatchString(base) {
		base += "_"
	}
	name := base
	for f.locals[name] > 0 || f.printers[name] != nil {
		f.locals[base]++
		name = base + strconv.Itoa(f.locals[base])
	}
	f.locals[name]++
	return name
}
