package cstest

import (
	"bytes"
	"fmt"
	"os"
)

// ServerVariable names the environment variable with a shard's built core, Server.dll or RunUO.exe, that takes a stand-in's place.
const ServerVariable = "PKTGEN_SERVER"

// TargetOfServer returns the target that a built core takes: runuo or modernuo.
func TargetOfServer(path string) (string, error) {
	assembly, err := os.ReadFile(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s must name a shard's built core: %w", ServerVariable, err)
	case bytes.Contains(assembly, []byte("\x00SpanWriter\x00")):
		return "modernuo", nil
	}
	return "runuo", nil
}
