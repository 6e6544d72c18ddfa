package typescript_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
	"github.com/pktgen/pktgen/internal/interp"
)

// driver is a Node process that runs testdata/driver beside some generated modules.
type driver struct {
	requests *json.Encoder
	answers  *json.Decoder
}

// request is the Request of testdata/driver/verbs.ts.
type request struct {
	Module  string `json:"module"`
	Verb    string `json:"verb"`
	Name    string `json:"name,omitempty"`
	Sender  string `json:"sender,omitempty"`
	Bytes   string `json:"bytes"`
	Values  []any  `json:"values,omitempty"`
	Context any    `json:"context,omitempty"`
	Piece   int    `json:"piece,omitempty"`
}

// outcome is what a call returned or threw.
type outcome struct {
	Value any
	Error *packetError
}

type packetError struct {
	Kind, Packet, Path, Detail string
	Offset                     int
}

type answer struct {
	outcome
	Reads []streamRead
	Crash string
}

// startDriver compiles some files together with the driver.
func startDriver(t *testing.T, files []gen.File) *driver {
	tools := tstest.Need(t)
	paths, err := filepath.Glob("testdata/driver/*.ts")
	require.NoError(t, err)
	var modules []string
	for _, file := range files {
		if name, isModule := strings.CutSuffix(file.Name, ".ts"); isModule {
			modules = append(modules, name)
		}
	}
	files = slices.Clone(files)
	for _, path := range paths {
		files = append(files, inFolder("driver", tstest.Read(t, path))...)
	}
	cmd := tools.Compile(t, files...).Command(t, "driver/main.ts", modules...)
	cmd.Stderr = os.Stderr
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	require.NoError(t, errors.Join(inputErr, outputErr, cmd.Start()))
	t.Cleanup(func() {
		assert.NoError(t, input.Close())
		_ = cmd.Wait() // the end of the test has killed it
	})
	return &driver{json.NewEncoder(input), json.NewDecoder(output)}
}

func inFolder(folder string, files ...gen.File) (moved []gen.File) {
	for _, file := range files {
		moved = append(moved, gen.File{Name: folder + "/" + file.Name, Content: file.Content})
	}
	return moved
}

// ask fails if the module throws anything but a PacketError, or does not pass the driver's own checks.
func (d *driver) ask(r request) (a answer, err error) {
	if err := d.requests.Encode(r); err != nil {
		return a, err
	}
	if err := d.answers.Decode(&a); err != nil {
		return a, fmt.Errorf("the driver did not answer: %w", err)
	}
	if a.Crash != "" {
		return a, fmt.Errorf("%s %s: %.1500s", r.Verb, r.Name, a.Crash)
	}
	return a, nil
}

// err returns what was thrown, as the interpreter would give it.
func (o outcome) err() error {
	if o.Error == nil {
		return nil
	}
	for _, kind := range []interp.Kind{interp.Truncated, interp.UnknownOpcode, interp.BadValue, interp.TrailingBytes} {
		if e := o.Error; e.Kind == kind.String() {
			return &interp.Error{Kind: kind, Packet: e.Packet, Path: e.Path, Offset: e.Offset, Detail: e.Detail}
		}
	}
	return fmt.Errorf("an error of no known kind: %+v", *o.Error)
}
