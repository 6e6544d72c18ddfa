// Package build runs the compiler for a list of outputs, up to files in memory.
package build

import (
	"errors"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/output"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

// Sets generates every output, and checks each schema once. The result is of no use if diags has errors.
func Sets(outputs []config.Output, diags *diag.List) []output.Set {
	schemas := map[string]*model.Schema{}
	var sets []output.Set
	for _, o := range outputs {
		s, loaded := schemas[o.Schema]
		if !loaded {
			s = source.Load(o.Schema, o.Pos, diags)
			schemas[o.Schema] = s
		}
		if s == nil {
			continue
		}
		files, err := o.Target.Generate(s, o.Options)
		var located diag.Failure
		switch {
		case errors.As(err, &located):
			diags.Add(located...)
		case err != nil:
			diags.Errorf(o.Pos, "%v", err)
		}
		sets = append(sets, output.Set{Dir: o.Dir, Marker: gen.Marker(s, o.Target.Name), Files: files, Shared: o.Shared})
	}
	return sets
}
