package tstest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/gen"
)

func file(name, text string) gen.File { return gen.File{Name: name, Content: []byte(text)} }

func TestALooseTypeIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	const line = "export const first = (all: number[]): number => all[0];"
	_, err := Need(t).TryCompile(t, file("loose.ts", line))
	assert.ErrorContains(t, err, "loose.ts(1,")
	assert.ErrorContains(t, err, line)
}

func TestASuitePassesOnlyIfItsTestsRunAndPass(t *testing.T) {
	t.Parallel()
	const imports = `import { equal } from "node:assert/strict"; import { test } from "node:test"; import { two } from "./two.ts"; `
	project := Need(t).Compile(t,
		file("two.ts", "export const two: number = 2;"),
		file("right.ts", imports+`test("two", () => equal(two, 2));`),
		file("wrong.ts", imports+`test("three", () => equal(two, 3));`),
		file("evaluates.ts", imports+`test("eval", () => equal(two, eval("2")));`),
	)
	assert.NoError(t, project.Test(t, "right.ts"))
	assert.ErrorContains(t, project.Test(t, "wrong.ts"), "not ok 1 - three")
	assert.ErrorContains(t, project.Test(t, "evaluates.ts"), "EvalError")
	assert.ErrorContains(t, project.Test(t, "two.ts"), "ran no test")
}

func TestAMissingToolSaysWhatToInstall(t *testing.T) {
	_, err := findIn(t.TempDir())
	assert.ErrorContains(t, err, "`npm ci`")
	t.Setenv("PATH", t.TempDir())
	_, err = findIn(t.TempDir())
	assert.ErrorContains(t, err, "install Node.js 20")
}
