package frozen_test

import (
	"slices"
	"testing"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
)

// compilers build a program against the stand-ins of each C# target.
var compilers = map[string]func(*testing.T, []gen.File) cstest.Assembly{
	"runuo": func(t *testing.T, files []gen.File) cstest.Assembly {
		build := cstest.Build{Files: withShard(t, "runuo", files), LangVersion: "5", Flags: []string{"-define:STAND_IN"}}
		return cstest.Mono(t).Compile(t, build)
	},
	"modernuo": func(t *testing.T, files []gen.File) cstest.Assembly {
		build := cstest.Build{Files: withShard(t, "modernuo", files), Flags: []string{"-unsafe", "-define:STAND_IN;MODERNUO"}}
		return cstest.Dotnet(t).Compile(t, build)
	},
	"csharp": func(t *testing.T, files []gen.File) cstest.Assembly {
		return cstest.Dotnet(t).Compile(t, cstest.Build{Files: files, LangVersion: "9"})
	},
	"messagepack": func(t *testing.T, files []gen.File) cstest.Assembly {
		return cstest.Dotnet(t).Compile(t, cstest.MessagePack(t).With(cstest.Build{Files: files, LangVersion: "9"}))
	},
}

func withShard(t *testing.T, target string, files []gen.File) []gen.File {
	standIns := project{"../../../gen/csharp/testdata/shard/" + target}
	return slices.Concat(files, standIns.sources(t, "StandIn.cs", "Shard.cs"))
}

func compile(t *testing.T, target string, files ...[]gen.File) cstest.Assembly {
	return compilers[target](t, slices.Concat(files...))
}
