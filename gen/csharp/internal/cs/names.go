package cs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/names"
)

var identifierPattern = regexp.MustCompile(`^[\p{Latin}\p{Cyrillic}_][\p{Latin}\p{Cyrillic}0-9_]*$`)

// CheckPrefix refuses a --prefix that cannot start an identifier. An empty one is fine.
func CheckPrefix(prefix string) error {
	if prefix != "" && !identifierPattern.MatchString(prefix) {
		return fmt.Errorf("the prefix %q cannot start a C# name: use letters, digits and _, with no digit first", prefix)
	}
	return nil
}

// Namespace checks a dotted name and escapes the keywords in it.
func Namespace(namespace string) (string, error) {
	parts := strings.Split(namespace, ".")
	for i, part := range parts {
		if !identifierPattern.MatchString(part) {
			return "", fmt.Errorf("%q is not a C# namespace: write names with dots between them, such as Server.Custom", namespace)
		}
		parts[i] = names.CSharpEscape(part)
	}
	return strings.Join(parts, "."), nil
}

// Locals hands out names that are unique in a method, since C# lets no local hide another.
type Locals map[string]bool

func NewLocals(reserved ...string) Locals {
	locals := Locals{}
	for _, name := range reserved {
		locals[name] = true
	}
	return locals
}

// Add makes a name from a role and the last field of a path, as in linesCount.
func (l Locals) Add(path, role string) string {
	field := path[strings.LastIndex(path, ".")+1:]
	base := names.Camel(field) + role
	if names.Camel(field) == "" {
		base = names.Camel(role)
	}
	name := base
	for n := 2; l[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	l[name] = true
	return names.CSharpEscape(name)
}
