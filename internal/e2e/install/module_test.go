package install

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sensorSchema = `pktgen: 1
protocol: sensor
endian: little
frames:
  main:
    - kind: {type: u8, role: opcode}
    - size: {type: u16, role: length}
packets:
  Readings:
    from: client
    opcode: 7
    fields:
      - place: {type: utf8, count: u8}
      - values: {list: i16, until: end}
    examples:
      - {name: frost, bytes: 07 0B00 03 526F77 FEFF 0100, value: {place: Row, values: [-2, 1]}}
`

const sensorTest = `package station

import (
	"fmt"

	"example.com/station/sensor"
)

func Example() {
	b, err := (&sensor.Readings{Place: "Roof", Values: []int16{-300}}).MarshalBinary()
	fmt.Printf("% X %v\n", b, err)
	fmt.Println(sensor.DecodeClient(b))
	// Output:
	// 07 0A 00 04 52 6F 6F 66 D4 FE <nil>
	// &{Roof [-300]} <nil>
}
`

// newModule starts a module, in a folder whose name is as awkward as a user's.
func (s shell) newModule() shell {
	s = s.in(filepath.Join(s.t.TempDir(), "мой проект"))
	s.write("sensor.yaml", sensorSchema)
	s.run("go", "mod", "init", "example.com/station")
	return s
}

// doMainJob generates Go from the module's own schema and tests it, then C# from a built-in schema.
func (s shell) doMainJob(pktgen ...string) {
	s.t.Helper()
	command := "//go:" + "generate " + strings.Join(pktgen, " ")
	s.write("station.go", "package station\n\n"+
		command+" generate sensor.yaml --target go --out sensor\n"+
		command+" generate orion --target runuo --out Scripts/Orion\n")
	s.run("go", "generate", "./...")

	s.write("station_test.go", sensorTest)
	tests := s.run("go", "test", "./...")
	assert.Regexp(s.t, `(?m)^ok\s+example.com/station\s`, tests)
	assert.Regexp(s.t, `(?m)^ok\s+example.com/station/sensor\s`, tests)
	linked := s.run("go", "list", "-deps", "-test", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "./...")
	assert.Empty(s.t, strings.TrimSpace(linked), "generated code and its tests need only the standard library")

	scripts, err := filepath.Glob(filepath.Join(s.dir, "Scripts", "Orion", "*.cs"))
	require.NoError(s.t, err)
	assert.NotEmpty(s.t, scripts)
}

func TestAnOutsideModuleNeedsNoDependency(t *testing.T) {
	if testing.Short() {
		t.Skip("building the program is slow")
	}
	s, bin := newShell(t), t.TempDir()
	s.in(root).run("go", "build", "-o", bin, "./cmd/pktgen")

	s = s.withPrograms(bin).newModule()
	goMod := s.read("go.mod")
	s.doMainJob("pktgen")
	s.run("go", "mod", "tidy")
	assert.Equal(t, goMod, s.read("go.mod"))
	assert.NoFileExists(t, filepath.Join(s.dir, "go.sum"))
}

func TestGoInstallInAClone(t *testing.T) {
	clone, bin := slowClone(t), t.TempDir()
	s := newBuildShell(t).with("GOBIN=" + bin)
	s.run("go", "install", "-C", clone, "./cmd/...")

	s.withPrograms(bin).newModule().doMainJob("pktgen")
	s.findRoute(filepath.Join(bin, "uowalk"))
}

func TestAToolWithAReplace(t *testing.T) {
	clone := slowClone(t)
	s := newBuildShell(t).withCachedModules().newModule()
	s.run("go", "mod", "edit", "-replace", module+"="+clone)
	s.run("go", "mod", "edit", "-tool", module+"/cmd/pktgen")
	s.run("go", "mod", "tidy")
	s.doMainJob("go", "tool", "pktgen")
}

func TestGoGetToolFromAGitURL(t *testing.T) {
	clone := slowClone(t)
	s := newBuildShell(t).withCachedModules().with(
		"GOPRIVATE="+module,
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+filepath.ToSlash(clone)+".insteadOf",
		"GIT_CONFIG_VALUE_0=https://"+module,
		// A cache of its own keeps the made-up version out of the user's.
		"GOMODCACHE="+t.TempDir(),
	).newModule()
	s.run("go", "get", "-tool", module+"/cmd/pktgen@latest")

	assert.NotContains(t, s.read("go.mod"), "replace")
	assert.Contains(t, s.run("go", "tool", "pktgen", "--version"), "v1.2.3")
	s.doMainJob("go", "tool", "pktgen")
}

func TestTheExampleConsumer(t *testing.T) {
	s := newBuildShell(t).in(filepath.Join(slowClone(t), "examples", "consumer"))
	s.run("git", "rm", "--quiet", "scores/*.gen*.go")
	s.run("go", "generate", "./...")
	s.run("go", "test", "./...")
	assert.Contains(t, s.run("go", "run", "."), "[{Boris 300} {Ann 120}]")
	s.run("git", "add", "--all")
	assert.Empty(t, s.run("git", "status", "--porcelain"), "go generate gives the committed files")
}

// findRoute checks that uowalk carries its demo world with it.
func (s shell) findRoute(uowalk string) {
	s.t.Helper()
	assert.Regexp(s.t, `"found": ?true`, s.run(uowalk, "route", "--format", "json"))
}
