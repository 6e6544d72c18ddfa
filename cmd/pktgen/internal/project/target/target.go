// Package target lists the back ends and the options that each takes.
package target

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Target is one back end.
type Target struct {
	Name     string
	Summary  string
	Generate func(*model.Schema, gen.Options) ([]gen.File, error)
	Options  []Option
}

// Option is the name of a flag of generate, and of a key in pktgen.yaml.
type Option string

// The options, one for each field of [gen.Options].
const (
	Package        Option = "package"
	Namespace      Option = "namespace"
	TypesNamespace Option = "types-namespace"
	Prefix         Option = "prefix"
	Packets        Option = "packets"
	SelfTest       Option = "self-test"
	With           Option = "with"
	Port           Option = "port"
)

// Options lists them all.
var Options = []Option{Package, Namespace, TypesNamespace, Prefix, Packets, SelfTest, With, Port}

// Names lists the targets' names.
func Names() []string { return names(func(Target) bool { return true }) }

func names(keep func(Target) bool) []string {
	var kept []string
	for _, t := range All {
		if keep(t) {
			kept = append(kept, t.Name)
		}
	}
	return kept
}

// otherNames are what people may call a target.
var otherNames = map[string]string{"golang": "go", "servuo": "runuo", "msgpack": "messagepack", "md": "markdown", "ts": "typescript", "js": "typescript", "javascript": "typescript"}

// Find returns the target of that name.
func Find(name string) (Target, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return All[i], nil
	}
	hint := diag.Hint(name, Names())
	if proper, ok := otherNames[strings.ToLower(name)]; ok {
		hint = fmt.Sprintf("; did you mean %q?", proper)
	}
	return Target{}, fmt.Errorf("%q is not a target (%s)%s", name, strings.Join(Names(), ", "), hint)
}

// Accept fails if the option would have no effect on the target.
func (t Target) Accept(option Option) error {
	if slices.Contains(t.Options, option) {
		return nil
	}
	return fmt.Errorf("the %s target has no option %q; that is for %s", t.Name, option, option.Users())
}

// Users names the targets that take the option.
func (o Option) Users() string {
	return strings.Join(names(func(t Target) bool { return slices.Contains(t.Options, o) }), ", ")
}
