package tstest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// Bundle is minified JavaScript, as a page loads it.
type Bundle []byte

// BundleIn bundles the text of an entry module, whose imports start from dir, with the esbuild in a node_modules.
func BundleIn(modules, dir, entry string) (Bundle, error) {
	cmd := exec.Command(filepath.Join(modules, ".bin", "esbuild"), "--bundle", "--minify", "--format=esm", "--target=es2022", "--legal-comments=none")
	var messages bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(entry), &messages
	bundle, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("esbuild: %w\n%s", err, &messages)
	}
	return bundle, nil
}

// Bundle bundles the text of an entry module that imports the project's files.
func (p Project) Bundle(entry string) (Bundle, error) { return BundleIn(p.tools.modules, p.Dir, entry) }

// GzippedSize is the number of bytes that a server sends for it.
func (b Bundle) GzippedSize() int {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid, and a buffer takes every write
	_, _ = writer.Write(b)
	_ = writer.Close()
	return packed.Len()
}

var tutorialSchema = regexp.MustCompile("(?s)```yaml file=game.yaml\r?\n(.*?)```")

// TutorialSchema returns the first schema on the tutorial's page, whose size the manual states.
func TutorialSchema(page string) (*model.Schema, error) {
	text, err := os.ReadFile(page)
	if err != nil {
		return nil, err
	}
	block := tutorialSchema.FindSubmatch(text)
	if block == nil {
		return nil, fmt.Errorf("%s has no game.yaml", page)
	}
	var diags diag.List
	s := check.Schema("game.yaml", block[1], &diags)
	return s, diags.Err()
}
