// Package starter makes the files of a new project.
package starter

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/internal/source"
)

var (
	//go:embed files/schema.yaml
	schemaText []byte
	//go:embed files/config.yaml
	configText []byte

	plainName = regexp.MustCompile(`^[a-z][a-z0-9]{0,63}$`)
	toolLine  = regexp.MustCompile(`(?m)^\s*(tool\s+)?\S+/cmd/pktgen\s*(//.*)?$`)
)

// CheckName fails unless name can be a protocol, a file and a Go package.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("%q cannot name a Go package; use lower-case Latin letters and digits", name)
	}
	if token.IsKeyword(name) || !filepath.IsLocal(name) || slices.Contains([]string{"main", "init", "pktgen", "null", "vendor", "testdata"}, name) {
		return fmt.Errorf("%q is reserved; choose another name", name)
	}
	return nil
}

// Files returns the files for a protocol, by path. goMod is the text of the enclosing go.mod, if there is one.
func Files(name string, goMod []byte) map[string][]byte {
	command := "pktgen"
	if toolLine.Match(goMod) {
		command = "go tool pktgen"
	}
	// The line goes beside the output, where it cannot clash with the name of the user's package.
	directive := fmt.Sprintf("package %s\n\n//go:generate %s generate --config ../%s\n", name, command, config.FileName)
	return map[string][]byte{
		name + ".yaml":                     bytes.ReplaceAll(schemaText, []byte("NAME"), []byte(name)),
		config.FileName:                    bytes.ReplaceAll(configText, []byte("NAME"), []byte(name)),
		source.JSONSchemaName:              source.JSONSchema(),
		filepath.Join(name, "generate.go"): []byte(directive),
	}
}

// FindGoMod returns the text of the go.mod in or above the working directory.
func FindGoMod() ([]byte, bool) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			return text, true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return nil, false
}
