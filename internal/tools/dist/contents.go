package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var commands = []string{"./cmd/pktgen", "./cmd/uowalk"}

type file struct {
	name       string // with forward slashes
	content    []byte
	executable bool
}

// readManual returns the files that are the same on every platform.
func readManual() ([]file, error) {
	var files []file
	for _, top := range []string{"LICENSE", "README.md", "docs"} {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			files = append(files, file{name: filepath.ToSlash(path), content: content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// build returns one platform's programs and the licences of what is linked into them.
func build(version, goos, goarch string) ([]file, error) {
	dir, err := os.MkdirTemp("", "pktgen-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	if _, err := goTool(goos, goarch, "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, file{entry.Name(), content, true})
	}
	notices, err := readNotices(goos, goarch)
	return append(files, file{name: "THIRD_PARTY_LICENSES", content: notices}), err
}

func readNotices(goos, goarch string) ([]byte, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}"
	listing, err := goTool(goos, goarch, "list", "-deps", "-f", format)
	if err != nil {
		return nil, err
	}
	var notices []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listing))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		names, err := fs.Glob(os.DirFS(dir), "LICENSE*")
		if err != nil || len(names) == 0 {
			return nil, fmt.Errorf("%s has no LICENSE file in %s", module, dir)
		}
		text, err := os.ReadFile(filepath.Join(dir, names[0]))
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "==== %s ====\n\n%s\n", module, text)
	}
	return notices, nil
}

// goTool runs a go command on the two programs, for another platform.
func goTool(goos, goarch string, args ...string) (string, error) {
	cmd := exec.Command("go", append(args, commands...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(out), nil
}
