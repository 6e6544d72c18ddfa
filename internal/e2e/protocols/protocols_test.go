package protocols

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const folder = "../../../examples/protocols/"

// requireVariable, set to 1, makes a missing broker a failure.
const requireVariable = "PKTGEN_REQUIRE_MOSQUITTO"

func load(t *testing.T, path string) gotest.Source {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema(path, text, &diags)
	require.Empty(t, diags.All())
	return gotest.Source{Schema: s, Text: text}
}

func TestTheExamplesCompileAndAgreeWithTheInterpreter(t *testing.T) {
	paths, err := filepath.Glob(folder + "*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var sources []gotest.Source
	for _, path := range paths {
		sources = append(sources, load(t, path))
	}
	gotest.SkipIfShort(t)
	gotest.CompileAndCompare(t, sources...)
}

// A schema's own examples must encode back to their bytes, which this answer does not.
func TestA2SReadsARuleThatIsNotText(t *testing.T) {
	codec := interp.New(load(t, folder+"a2s.yaml").Schema)
	message, err := codec.Decode(model.FromServer, []byte("\xFF\xFF\xFF\xFFE\x02\x00\x01\x02\x00\xFE\x00a\x00b\x00"))
	require.NoError(t, err)
	assert.Contains(t, string(interp.AppendJSON(nil, message)), `"rules":[{"name":"\u0001\u0002","value":"`+"\uFFFD"+`"},{"name":"a","value":"b"}]`)
}

func TestGeneratedGoTalksToMosquitto(t *testing.T) {
	gotest.SkipIfShort(t)
	output := runWithGenerated(t, "mqtt.yaml", "testdata/client.go", startMosquitto(t))
	assert.Equal(t, "accepted\n[qos1]\n0 bytes came back\n127 bytes came back\n128 bytes came back\n100000 bytes came back\npong\n", output)
}

// runWithGenerated builds a program together with the Go of an example, and returns what it prints.
func runWithGenerated(t *testing.T, example, program string, args ...string) string {
	files, err := golang.Generate(load(t, folder+example).Schema, gen.Options{Package: "main", With: gen.Extras{Stream: true}})
	require.NoError(t, err)
	main, err := os.ReadFile(program)
	require.NoError(t, err)
	dir := t.TempDir()
	for _, file := range append(files, gen.File{Name: "main.go", Content: main}, gen.File{Name: "go.mod", Content: []byte("module client\n\ngo 1.24\n")}) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, file.Name), file.Content, 0o644))
	}
	run := exec.CommandContext(t.Context(), "go", append([]string{"run", "."}, args...)...)
	run.Dir, run.Env = dir, append(os.Environ(), "GOWORK=off")
	output, err := run.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// startMosquitto runs a broker on a free port of 127.0.0.1 until the test ends.
func startMosquitto(t *testing.T) (address string) {
	program, err := exec.LookPath("mosquitto")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/mosquitto")
	}
	if err != nil {
		require.NotEqual(t, "1", os.Getenv(requireVariable), "%s=1, but mosquitto is not installed", requireVariable)
		t.Skip("MQTT suite skipped: install mosquitto")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	config := filepath.Join(t.TempDir(), "mosquitto.conf")
	settings := fmt.Sprintf("listener %d 127.0.0.1\nallow_anonymous true\nlog_dest stderr\n", free.Addr().(*net.TCPAddr).Port)
	require.NoError(t, os.WriteFile(config, []byte(settings), 0o644))

	broker := exec.CommandContext(t.Context(), program, "-c", config)
	log, err := broker.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, broker.Start())
	t.Cleanup(func() { _ = broker.Wait() }) // the context has killed it
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), " running") {
			return free.Addr().String()
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("mosquitto did not start:\n%s", strings.Join(said, "\n"))
	return ""
}
