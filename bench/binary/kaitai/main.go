// Kaitai installs Kaitai Struct's compiler with npm, and compiles the descriptions here into the
// benchmark's folder, where it is run from. Without npm it writes nothing, and the rows are skipped.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	if _, err := exec.LookPath("npm"); err != nil {
		return
	}
	steps := [][]string{{"node", "compile.js"}}
	if _, err := os.Stat("kaitai/node_modules/kaitai-struct-compiler"); err != nil {
		steps = append([][]string{{"npm", "install", "--silent", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"}}, steps...)
	}
	for _, step := range steps {
		command := exec.Command(step[0], step[1:]...)
		command.Dir, command.Stdout, command.Stderr = "kaitai", os.Stderr, os.Stderr
		if err := command.Run(); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", step[0], err)
			os.Exit(1)
		}
	}
}
