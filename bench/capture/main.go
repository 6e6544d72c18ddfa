// Capture measures pktgen decode on long captures: its speed beside tshark with our dissector, and its memory.
//
// A capture is one recorded session, repeated on many hosts. The speed is processor time, less that
// of an empty capture, and tshark prints only the packets' names. The memory is the process's peak.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/internal/testkit/tsharktest"
)

const (
	root = "../.."

	speedWork   = "pktgen decode of a 2 MB capture of ServUO, to JSON"
	speedSize   = 2e6
	speedTarget = 5
	perSession  = 778 // packets in one copy of the session

	memoryWork   = "pktgen decode of a 1 GB capture from a pipe"
	memorySize   = 1e9
	memoryTarget = 200e6
)

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	if !s.Wants(speedWork) && !s.Wants(memoryWork) {
		return nil
	}
	folder, err := os.MkdirTemp("", "pktgen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	tool := filepath.Join(folder, "pktgen.exe")
	if output, err := exec.Command("go", "build", "-C", root, "-o", tool, "./cmd/pktgen").CombinedOutput(); err != nil {
		return fmt.Errorf("building pktgen: %w\n%s", err, output)
	}
	if s.Wants(speedWork) {
		if err := speed(s, tool, folder); err != nil {
			return err
		}
	}
	if s.Wants(memoryWork) {
		return memory(s, tool)
	}
	return nil
}

func speed(s *measure.Suite, tool, folder string) error {
	if _, err := exec.LookPath("tshark"); err != nil {
		s.Skip(speedWork, "install tshark")
		return nil //nolint:nilerr // the row says so
	}
	session, err := readSession("servuo-7.0.61")
	if err != nil {
		return err
	}
	var capture bytes.Buffer
	copies, _ := session.repeat(&capture, speedSize) // a Buffer does not fail
	long, empty := filepath.Join(folder, "long.pcap"), filepath.Join(folder, "empty.pcap")
	if err := os.WriteFile(long, capture.Bytes(), 0o600); err != nil {
		return err
	}
	if err := os.WriteFile(empty, session.header, 0o600); err != nil {
		return err
	}
	home, err := tsharktest.NewHome()
	if err != nil {
		return err
	}
	defer home.Remove() //nolint:errcheck // it is a temporary folder
	ours := func(file string) (*exec.Cmd, error) {
		return exec.Command(tool, "decode", "uo", file, "--format", "json"), nil
	}
	// Tshark prints only each packet's name, which is the least that makes it build the tree.
	theirs := func(file string) (*exec.Cmd, error) {
		script := filepath.Join(root, "generated", "wireshark", "uo.lua")
		return home.Command(file, "-X", "lua_script:"+script, "-d", "tcp.port==25930,uo", "-T", "fields", "-e", "uo.packet")
	}
	var nanos [2]float64
	for i, command := range []func(string) (*exec.Cmd, error){ours, theirs} {
		start, _, err := timed(command, empty)
		if err != nil {
			return err
		}
		whole, output, err := timed(command, long)
		if err != nil {
			return err
		}
		if found := countPackets(output); found != copies*perSession {
			return fmt.Errorf("%s found %d packets, not %d", []string{"pktgen", "tshark"}[i], found, copies*perSession)
		}
		nanos[i] = whole - start
	}
	s.Report(measure.Row{
		Work: speedWork, Ours: measure.Duration(nanos[0]), Beside: "tshark with our dissector", Theirs: measure.Duration(nanos[1]),
		Result: measure.Digits(nanos[1]/nanos[0]) + "x the speed", Target: fmt.Sprintf("at least %dx", speedTarget), Missed: nanos[1] < speedTarget*nanos[0],
	})
	return nil
}

func timed(reading func(string) (*exec.Cmd, error), file string) (nanos float64, output []byte, err error) {
	command, err := reading(file)
	if err != nil {
		return 0, nil, err
	}
	output, err = command.Output()
	if err != nil {
		return 0, nil, fmt.Errorf("%s: %w", command, err)
	}
	return float64(command.ProcessState.UserTime() + command.ProcessState.SystemTime()), output, nil
}

// countPackets counts lines of JSON, or names between commas and line ends.
func countPackets(output []byte) int {
	if bytes.HasPrefix(output, []byte("{")) {
		return bytes.Count(output, []byte("\n"))
	}
	return len(bytes.FieldsFunc(output, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }))
}

// memory uses Sphere's session, which has the fewest packets for its size and so takes the least time.
func memory(s *measure.Suite, tool string) error {
	session, err := readSession("sphere-7.0.61")
	if err != nil {
		return err
	}
	in, out := io.Pipe()
	defer in.Close()
	go func() {
		_, err := session.repeat(out, memorySize)
		out.CloseWithError(err)
	}()
	command := exec.Command(tool, "decode", "uo", "--format", "json")
	command.Stdin = in
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	state := command.ProcessState
	peak := measure.PeakMemory(state)
	if peak == 0 {
		s.Skip(memoryWork, "this system does not tell a process's memory")
		return nil
	}
	s.Report(measure.Row{
		Work: memoryWork, Ours: measure.Duration(float64(state.UserTime() + state.SystemTime())),
		Result: fmt.Sprintf("%.0f MB", peak/1e6), Target: fmt.Sprintf("under %.0f MB", memoryTarget/1e6), Missed: peak >= memoryTarget,
	})
	return nil
}
