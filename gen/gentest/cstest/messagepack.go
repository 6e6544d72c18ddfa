package cstest

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
)

// The environment variables that name a real MessagePack.dll and, optionally, its source generator.
const (
	MessagePackVariable = "PKTGEN_MESSAGEPACK"
	GeneratorVariable   = "PKTGEN_MESSAGEPACK_GENERATOR"
)

//go:embed testdata/MessagePack.cs
var messagePackStandIn []byte

// MessagePackLibrary is MessagePack-CSharp, or a stand-in for it.
type MessagePackLibrary struct {
	Real              bool
	references, flags []string
}

// MessagePack returns the library that the environment names, or else builds the stand-in. It needs the .NET SDK.
func MessagePack(t testing.TB) MessagePackLibrary {
	t.Helper()
	path := os.Getenv(MessagePackVariable)
	if path == "" {
		standIn := Build{Name: "MessagePack", Library: true, Files: []gen.File{{Name: "MessagePack.cs", Content: messagePackStandIn}}}
		return MessagePackLibrary{references: []string{Dotnet(t).Compile(t, standIn).Path}}
	}
	library := MessagePackLibrary{Real: true, references: []string{path, filepath.Join(filepath.Dir(path), "MessagePack.Annotations.dll")}}
	for _, needed := range library.references {
		require.FileExists(t, needed)
	}
	stringTools := filepath.Join(filepath.Dir(path), "Microsoft.NET.StringTools.dll")
	if _, err := os.Stat(stringTools); err == nil {
		library.references = append(library.references, stringTools)
	}
	// The library may have been built for an older .NET than the SDK's.
	library.flags = []string{"-nowarn:1701,1702"}
	if generator := os.Getenv(GeneratorVariable); generator != "" {
		require.FileExists(t, generator)
		library.flags = append(library.flags, "-analyzer:"+generator)
	}
	return library
}

// With returns a build that can use the library.
func (l MessagePackLibrary) With(b Build) Build {
	b.References, b.Flags = slices.Concat(b.References, l.references), slices.Concat(b.Flags, l.flags)
	return b
}
