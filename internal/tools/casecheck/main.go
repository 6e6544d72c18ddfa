// Casecheck finds code that would take a new case of the model for an old one, in silence.
// The linters see only switches, so it asks for a switch wherever a case is told by other means.
//
//	go run ./internal/tools/casecheck ./...
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	module    = "github.com/pktgen/pktgen/"
	modelPath = module + "internal/model"
)

// testSupport lists the folders that only tests use. Like tests, they may ask for one case by name.
var testSupport = []string{"internal/testkit", "gen/gentest"}

func main() {
	findings, err := check(os.Args[1:]...)
	if err != nil {
		findings = append(findings, err.Error())
	}
	if len(findings) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(findings, "\n"))
		os.Exit(1)
	}
}

// check returns a line for each finding in the packages. It does not read their tests.
func check(patterns ...string) (findings []string, err error) {
	packages, err := loadUsersOfModel(patterns)
	if err != nil {
		return nil, err
	}
	for _, p := range packages {
		if p.within(testSupport) {
			continue
		}
		for _, file := range p.files {
			for _, f := range inspect(file, p.info) {
				findings = append(findings, fmt.Sprintf("%s: %s", p.positions.Position(f.pos), f.message))
			}
		}
	}
	return findings, nil
}

func (p typed) within(folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(p.path+"/", module+folder+"/") })
}
