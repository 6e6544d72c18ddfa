package frozen_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/cstest"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/schematest"
)

func TestTheSchemasUseEveryConstruct(t *testing.T) {
	for _, name := range []string{"vault.yaml", "arena.yaml"} {
		var diags diag.List
		s := check.Schema(name, []byte(read(t, "testdata/format1/"+name)), &diags)
		require.Empty(t, diags.All())
		assert.Empty(t, schematest.Unreached(s), name)
	}
}

// stream is packets in name.hex, and the same packets in name.jsonl.
type stream struct{ schema, from, name string }

var (
	server = stream{"vault.yaml", "server", "server"}
	client = stream{"vault.yaml", "client", "client"}
	arena  = stream{"arena.yaml", "", "arena"}
)

// project is a copy of the user's folder.
type project struct{ dir, pktgen string }

func TestFormat1(t *testing.T) {
	p := project{t.TempDir(), filepath.Join(t.TempDir(), "pktgen.exe")}
	project{dir: "../.."}.run(t, "", "go", "build", "-o", p.pktgen, "./cmd/pktgen")
	require.NoError(t, os.CopyFS(p.dir, os.DirFS("testdata/format1")))
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "go.mod"), []byte("module frozen\n\ngo 1.24\n"), 0o644))
	p.run(t, "", p.pktgen, "generate")
	p.run(t, "", p.pktgen, "generate", "--check")

	t.Run("decode and encode", func(t *testing.T) {
		for _, s := range []stream{server, client, arena} {
			lines := read(t, p.dir, s.name+".jsonl")
			assert.Equal(t, lines, p.decode(t, s, read(t, p.dir, s.name+".hex")))
			p.expect(t, p.run(t, lines, p.pktgen, "encode", s.schema), s)
		}
	})
	t.Run("go", func(t *testing.T) {
		t.Parallel()
		p.expect(t, p.run(t, "", "go", "run", "."), server, client, arena)
	})
	t.Run("runuo", func(t *testing.T) {
		t.Parallel()
		build := cstest.Build{Files: p.shardSources(t, "runuo"), LangVersion: "5", Flags: []string{"-define:STAND_IN"}}
		p.expect(t, cstest.Mono(t).Compile(t, build).Run(t, nil), server, client)
	})
	t.Run("modernuo", func(t *testing.T) {
		t.Parallel()
		build := cstest.Build{Files: p.shardSources(t, "modernuo"), Flags: []string{"-unsafe", "-define:STAND_IN;MODERNUO"}}
		p.expect(t, cstest.Dotnet(t).Compile(t, build).Run(t, nil), server, client)
	})
	t.Run("messagepack", func(t *testing.T) {
		t.Parallel()
		build := cstest.Build{Files: sources(t, filepath.Join(p.dir, "Arena.cs"), filepath.Join(p.dir, "messagepack", "*.cs")), LangVersion: "9"}
		p.expect(t, cstest.Dotnet(t).Compile(t, cstest.MessagePack(t).With(build)).Run(t, nil), arena)
	})
}

// expect checks that output is the streams' packets, one to a line.
func (p project) expect(t *testing.T, output string, streams ...stream) {
	t.Helper()
	got := lines(strings.ToUpper(output))
	for _, s := range streams {
		values := lines(read(t, p.dir, s.name+".jsonl"))
		want := lines(strings.ReplaceAll(read(t, p.dir, s.name+".hex"), " ", ""))
		require.GreaterOrEqual(t, len(got), len(want), output)
		for i, value := range values {
			if strings.HasPrefix(value, `{"packet":"Blocks"`) { // compressors differ, so only what it holds is fixed
				assert.Equal(t, value+"\n", p.decode(t, s, got[i]))
			} else {
				assert.Equal(t, want[i], got[i], value)
			}
		}
		got = got[len(want):]
	}
	assert.Empty(t, got)
}

func (p project) decode(t *testing.T, s stream, hex string) string {
	args := []string{"decode", s.schema, "--format", "json"}
	if s.from != "" {
		args = append(args, "--from", s.from)
	}
	return p.run(t, hex, p.pktgen, args...)
}

func (p project) run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = p.dir, append(os.Environ(), "GOWORK=off"), strings.NewReader(stdin), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s %s\n%s", program, args, &stderr)
	return string(output)
}

func (p project) shardSources(t *testing.T, target string) []gen.File {
	standIn := "../../gen/csharp/testdata/shard/" + target
	return sources(t, filepath.Join(p.dir, "Vault.cs"), filepath.Join(p.dir, target, "*.cs"), standIn+"/StandIn.cs", standIn+"/Shard.cs")
}

func sources(t *testing.T, patterns ...string) (files []gen.File) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			files = append(files, gen.File{Name: filepath.Base(path), Content: []byte(read(t, path))})
		}
	}
	return files
}

func read(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(content), "\r", "")
}

func lines(text string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")), "\n")
}
