package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/typescript"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

// build leaves every side's generated code, and the program that races them, in build/.
func build() error {
	if err := install(); err != nil {
		return err
	}
	for _, path := range []string{"schemas/game.yaml", "../bits/arena/schema.yaml"} {
		var diags diag.List
		schema := source.Load(path, diag.Pos{}, &diags)
		if err := diags.Err(); err != nil {
			return err
		}
		if err := generate(schema, "build"); err != nil {
			return err
		}
	}
	for _, step := range [][]string{
		{"buf", "generate", "schemas"},
		{"bebopc", "--include", "schemas/game.bop", "build", "--generator", "ts:build/bebop.ts"},
		{"tsc"},
		// The packages stay outside, so that msgpackr finds its addon.
		{"esbuild", "programs/race.ts", "programs/loops.ts", "--bundle", "--packages=external", "--format=esm", "--outdir=build"},
	} {
		if err := npm(append([]string{"exec", "--offline", "--no", "--"}, step...)...); err != nil {
			return err
		}
	}
	return nil
}

// install runs no package's scripts: each compiler's program comes in a package.
func install() error {
	lock, err := os.Stat("package-lock.json")
	if err != nil {
		return err
	}
	if installed, err := os.Stat("node_modules/.package-lock.json"); err == nil && !installed.ModTime().Before(lock.ModTime()) {
		return nil
	}
	return npm("ci", "--ignore-scripts", "--no-audit", "--no-fund")
}

func generate(schema *model.Schema, dir string) error {
	files, err := typescript.Generate(schema, gen.Options{})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// npm shows what it printed only if it fails.
func npm(args ...string) error {
	if output, err := exec.Command("npm", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm %q: %w\n%s", args, err, output)
	}
	return nil
}
