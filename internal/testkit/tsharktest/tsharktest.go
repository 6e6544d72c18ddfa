// Package tsharktest starts tshark so that it runs Lua, whoever runs the tests.
package tsharktest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const loadScript = "lua_script:"

// Home is a folder with all that tshark reads. It keeps the settings of whoever runs the tests away from it,
// and serves a tshark that runs as another user, who may not reach the repository or a test's own folders.
type Home struct {
	path   string
	copies int
}

// NewHome makes a Home, which the caller must remove.
func NewHome() (*Home, error) {
	path, err := os.MkdirTemp(publicTempDir(), "pktgen-tshark-")
	if err != nil {
		return nil, err
	}
	if err := handOver(path); err != nil {
		_ = os.Remove(path) // the first error says more
		return nil, err
	}
	return &Home{path: path}, nil
}

// Remove deletes the folder.
func (h *Home) Remove() error { return os.RemoveAll(h.path) }

// Command returns a tshark that reads a capture and looks up no names. It gets copies of that, and of each lua_script.
func (h *Home) Command(capture string, args ...string) (*exec.Cmd, error) {
	capture, err := h.copy(capture)
	if err != nil {
		return nil, err
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if script, ok := strings.CutPrefix(arg, loadScript); ok {
			if script, err = h.copy(script); err != nil {
				return nil, err
			}
			args[i] = loadScript + script
		}
	}
	command := exec.Command("tshark", append([]string{"-n", "-r", capture}, args...)...)
	command.Dir, command.Env, command.SysProcAttr = h.path, os.Environ(), asOrdinaryUser()
	for _, name := range []string{"HOME", "TMPDIR", "XDG_CONFIG_HOME", "WIRESHARK_CONFIG_DIR"} {
		command.Env = append(command.Env, name+"="+h.path)
	}
	return command, nil
}

func (h *Home) copy(file string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	h.copies++
	path := filepath.Join(h.path, fmt.Sprint(h.copies, "-", filepath.Base(file)))
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return "", err
	}
	return path, handOver(path)
}
