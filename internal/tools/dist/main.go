// Dist builds the release archives and their checksums. Run it from the module's root, or with make dist.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const allPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

// A version becomes part of a file name and of the linker's flags.
var validVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

func main() {
	version := flag.String("version", "", "what --version prints, such as v1.0.0")
	platforms := flag.String("platforms", "", "GOOS/GOARCH pairs (default \""+allPlatforms+"\")")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if *platforms == "" {
		*platforms = allPlatforms
	}
	if err := release(*version, strings.Fields(*platforms), *out, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// release writes nothing until every platform has built.
func release(version string, platforms []string, out string, progress io.Writer) error {
	if !validVersion.MatchString(version) {
		return fmt.Errorf("version %q must be letters, digits and . + _ -", version)
	}
	manual, err := readManual()
	if err != nil {
		return err
	}
	var archives []file
	var sums []byte
	for _, platform := range platforms {
		goos, goarch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("platform %q must be GOOS/GOARCH, such as linux/amd64", platform)
		}
		fmt.Fprintln(progress, "building", platform)
		programs, err := build(version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		archive, err := pack(strings.Join([]string{"pktgen", version, goos, goarch}, "_"), goos, append(programs, manual...))
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		archives = append(archives, archive)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.content), archive.name)
	}

	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, f := range append(archives, file{name: "SHA256SUMS", content: sums}) {
		path := filepath.Join(out, f.name)
		if err := os.WriteFile(path, f.content, 0o644); err != nil {
			return err
		}
		fmt.Fprintln(progress, "wrote", path)
	}
	return nil
}
