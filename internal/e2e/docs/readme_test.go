package docs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
)

// readmeTimer is the packet that the README's C# sends and its Go reads, worked out from the schema.
const readmeTimer = "BF 0030 FACE 0039 00000001 00 00030000 00001388 0000 0000 00 00000000 00 00 00000000 0010 00 01 19 0021 00000000 0000"

// The README shows only statements. These are the programs around them.
const (
	readmeGo = `package main

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"

	"example.com/readme/orion"
)

func main() {
	if err := read(hex.NewDecoder(os.Stdin)); err != nil {
		panic(err)
	}
}

func read(conn io.Reader) error {
%s
	return nil
}
`
	readmeCSharp = `using Pktgen;

static class Script
{
    static void Main()
    {
        var state = new Server.Network.NetState();
%s
    }
}
`
)

func TestTheReadmesExample(t *testing.T) {
	r := reader{t, "README.md", t.TempDir(), environment(t)}
	blocks, _ := split(pages(t)[r.page])
	first := func(language string) block {
		i := slices.IndexFunc(blocks, func(b block) bool { return b.language == language })
		require.NotEqual(t, -1, i, "no %s block", language)
		return blocks[i]
	}
	schema, goCode, script := first("yaml"), first("go").text, first("csharp").text
	r.follow(schema)
	r.follow(first("console"))
	packet := strings.ReplaceAll(readmeTimer, " ", "")

	t.Run("the built-in schema only adds to it", func(t *testing.T) {
		out, err := r.run("pktgen diff " + schema.fileName() + " orion --fail-on api")
		require.NoError(t, err, out)
		for line := range strings.Lines(out) {
			if strings.Contains(line, ": compatible: ") {
				assert.Regexp(t, `\[(packet|type|enum-member)-added\]`, line)
			}
		}
	})

	t.Run("Go reads the packet", func(t *testing.T) {
		r.write(filepath.Join(r.dir, "main.go"), fmt.Sprintf(readmeGo, goCode))
		out, err := r.run("go mod init example.com/readme 2> /dev/null && printf " + packet + " | go run .")
		require.NoError(t, err, out)
		assert.Contains(t, goCode, "// Output: "+strings.TrimSpace(out)+"\n")
	})

	t.Run("RunUO sends the packet", func(t *testing.T) {
		mono := cstest.Mono(t)
		paths, err := filepath.Glob(filepath.Join(r.dir, "Scripts/Orion/*.cs"))
		require.NoError(t, err)
		files := []gen.File{{Name: "Script.cs", Content: fmt.Appendf(nil, readmeCSharp, script)}}
		for _, path := range append(paths, filepath.Join(root, "gen/csharp/testdata/shard/runuo/StandIn.cs")) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			files = append(files, gen.File{Name: filepath.Base(path), Content: text})
		}
		out := mono.Compile(t, cstest.Build{Files: files, LangVersion: "5"}).Run(t, nil)
		assert.Equal(t, "sent: "+packet, strings.ReplaceAll(strings.TrimSpace(out), "-", ""))
	})
}
