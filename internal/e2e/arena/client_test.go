package arena

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
)

const example = "../../../examples/arena"

func clientFiles(t *testing.T, patterns ...string) (files []gen.File) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(example, "client", pattern))
		require.NoError(t, err)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			files = append(files, gen.File{Name: filepath.Base(path), Content: content})
		}
	}
	return files
}

func TestTheClient(t *testing.T) {
	dotnet := cstest.Dotnet(t)
	source, err := os.ReadFile("testdata/Driver.cs")
	require.NoError(t, err)
	files := append(clientFiles(t, "Replica.cs", "Connection.cs", "Packets/*.cs"), gen.File{Name: "Driver.cs", Content: source})
	driver := dotnet.Compile(t, cstest.Build{Files: files, LangVersion: "9"})
	for name, test := range map[string]func(*testing.T, cstest.Assembly){
		"matches the server though a fifth is lost": testAFifthLost,
		"leaves no garbage":                         testNoGarbage,
		"follows the world on a bad network":        testABadNetwork,
		"keeps its world through bad packets":       testBadPackets,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, driver)
		})
	}
}
