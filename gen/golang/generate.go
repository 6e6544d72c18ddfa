// Package golang is the Go back end. It lists the files of an output; the packages under internal print them.
package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/binary"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/helpers"
	"github.com/pktgen/pktgen/gen/golang/internal/messagepack"
	"github.com/pktgen/pktgen/gen/golang/internal/selftest"
	"github.com/pktgen/pktgen/gen/golang/internal/stream"
	"github.com/pktgen/pktgen/gen/golang/internal/types"
	"github.com/pktgen/pktgen/gen/golang/internal/values"
	"github.com/pktgen/pktgen/internal/model"
)

// The files of an output. Their endings keep them apart from hand-written files in the same folder.
const (
	typesFile   = "types.gen.go"
	codecFile   = "codec.gen.go"
	streamFile  = "stream.gen.go"
	valuesFile  = "values.gen.go"
	helpersFile = "wire.gen.go"
)

// Generate returns the files of one Go package.
func Generate(s *model.Schema, options gen.Options) (_ []gen.File, err error) {
	defer model.Catch(&err)
	selection, err := gen.Select(s, options.Packets)
	if err != nil {
		return nil, err
	}
	name, err := packageName(s, options.Package)
	if err != nil {
		return nil, err
	}
	pkg := &gopkg.Package{Selection: selection, Schema: s, Name: name, With: options.With}
	if err := checkExtras(pkg); err != nil {
		return nil, err
	}

	var files []gen.File
	var sources [][]byte
	for _, part := range parts(pkg) {
		file, err := pkg.Render(part.file, func(f *jen.File) { part.print(f, pkg) })
		if err != nil {
			return nil, err
		}
		files, sources = append(files, file), append(sources, file.Content)
	}
	copied, err := helpers.File(pkg, helpersFile, sources...)
	if err != nil {
		return nil, err
	}
	tests, err := selftest.Files(pkg)
	if err != nil {
		return nil, err
	}
	return append(append(files, copied), tests...), nil
}

// part is a file of code that may call helpers.
type part struct {
	file  string
	print func(*jen.File, *gopkg.Package)
}

func parts(pkg *gopkg.Package) []part {
	parts := []part{{typesFile, types.Print}, {codecFile, codec}}
	if pkg.With.Stream {
		parts = append(parts, part{streamFile, stream.Print})
	}
	if pkg.With.Values || pkg.With.JSON || len(pkg.SecretHolders()) > 0 {
		parts = append(parts, part{valuesFile, values.Print})
	}
	return parts
}

func codec(f *jen.File, pkg *gopkg.Package) {
	api.Print(f, pkg)
	switch pkg.Schema.Encoding {
	case model.MessagePack:
		messagepack.Print(f, pkg)
	case model.Binary:
		binary.Print(f, pkg)
	}
}
