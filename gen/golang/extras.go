package golang

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/stream"
)

// ErrNameClash is the kind of error for a schema that has a name that a word of --with needs.
var ErrNameClash = errors.New("name clash")

// extra is the exported names that one word of --with declares in the package. Fields give way to its methods.
type extra struct {
	word      string
	wanted    bool
	inPackage []string
}

func extras(pkg *gopkg.Package) []extra {
	return []extra{
		{"stream", pkg.With.Stream, stream.Names},
		{"values", pkg.With.Values, []string{"PacketName"}},
	}
}

// checkExtras reports each name of the schema that an extra needs for itself. The checker cannot
// refuse these, because a schema is valid whatever its outputs ask for.
func checkExtras(pkg *gopkg.Package) error {
	taken := pkg.OwnNames()
	var clashes []error
	for _, e := range extras(pkg) {
		if !e.wanted {
			continue
		}
		for _, name := range e.inPackage {
			if claim, clash := taken[name]; clash {
				clashes = append(clashes, fmt.Errorf("%v: %w: %s is %s in Go, and so is a declaration that `with: %s` adds: rename it, or leave out %[5]s",
					claim.Pos, ErrNameClash, claim.What, name, e.word))
			}
		}
	}
	return errors.Join(clashes...)
}
