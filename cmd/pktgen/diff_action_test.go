package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type actionStep struct {
	Name string
	Run  string
	Env  map[string]string
}

func actionSteps(t *testing.T) []actionStep {
	data, err := os.ReadFile("../../action.yml")
	require.NoError(t, err)
	var action struct{ Runs struct{ Steps []actionStep } }
	require.NoError(t, yaml.Unmarshal(data, &action))
	require.Len(t, action.Runs.Steps, 4)
	return action.Runs.Steps
}

func TestActionKeepsInputsOutOfScripts(t *testing.T) {
	for _, step := range actionSteps(t) {
		assert.NotContains(t, step.Run, "${{", step.Name)
	}
}

// runner runs the action's scripts as GitHub does.
type runner struct {
	*testing.T
	workspace, temp string
	inputs          map[string]string
}

// actionInput matches an input, or a fact of the pull request such as base.sha.
var actionInput = regexp.MustCompile(`^\$\{\{ (?:inputs|github\.event\.pull_request)\.([\w.-]+) }}$`)

func (r runner) run(step actionStep) (output string, status int) {
	root, err := filepath.Abs("../..")
	require.NoError(r, err)
	added, _ := os.ReadFile(filepath.Join(r.temp, "path")) // it is not there before the first step
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	cmd.Dir = r.workspace
	cmd.Env = append(os.Environ(),
		"GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+r.temp,
		"GITHUB_PATH="+filepath.Join(r.temp, "path"), "GITHUB_STEP_SUMMARY="+filepath.Join(r.temp, "summary"),
		"PATH="+strings.ReplaceAll(string(added), "\n", ":")+os.Getenv("PATH"))
	for name, value := range step.Env {
		if input := actionInput.FindStringSubmatch(value); input != nil {
			value = r.inputs[input[1]]
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return string(out), exit.ExitCode()
	}
	require.NoError(r, err)
	return string(out), 0
}

func (r runner) expect(step actionStep, status int, text string) {
	r.Helper()
	output, got := r.run(step)
	require.Equal(r, status, got, output)
	assert.Contains(r, output, text)
}

// shell runs commands of the test's own, and returns what they print.
func (r runner) shell(script string) string {
	r.Helper()
	output, status := r.run(actionStep{Run: `unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
		git() { command git -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false "$@"; }
		` + script})
	require.Zero(r, status, output)
	return strings.TrimSpace(output)
}

// reviewMerges has a pull request that leaves the schemas alone, merged onto a base branch that has taken a break since the event.
func (r runner) reviewMerges(compare actionStep) {
	r.inputs = map[string]string{"fail-on": "wire", "config": "pktgen.yaml"}
	r.inputs["base.sha"] = r.shell("git reset -q --hard && git rev-parse HEAD")
	r.inputs["head.sha"] = r.shell("git checkout -q -b request && echo hello > notes && git add notes && git commit -q -m notes && git rev-parse HEAD")
	r.inputs["against"] = r.inputs["base.sha"]
	r.expect(compare, 0, "no changes") // the request itself is checked out

	r.shell(`git checkout -q -b base HEAD~1 && sed 's/key: u16/key: u32/' other.yaml > 'my game.yaml' && git commit -q -a -m break
		git checkout -q --detach && git merge -q --no-ff -m merge request`)
	r.expect(compare, 0, "no changes")

	// Another ref is taken as it is.
	r.inputs["against"] = "base~1"
	r.expect(compare, 1, "field-resized")

	// Undoing the base's change is a break, though it gives the event's base again.
	r.inputs["against"] = r.inputs["base.sha"]
	r.shell(`cp other.yaml 'my game.yaml' && git commit -q -a --amend --no-edit`)
	r.expect(compare, 1, "Walk.key is now u16, not u32")
}

func TestAction(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many shells")
	}
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs git and bash")
	}
	steps := actionSteps(t)
	build, check, compare, stale := steps[0], steps[1], steps[2], steps[3]
	r := runner{t, t.TempDir(), t.TempDir(), map[string]string{
		"schemas": "  my game.yaml\n\nother.yaml\n", "against": "HEAD", "fail-on": "wire", "config": "pktgen.yaml",
	}}
	game, err := os.ReadFile("testdata/game.yaml")
	require.NoError(t, err)
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(r.workspace, name), []byte(text), 0o666))
	}
	write("my game.yaml", string(game))
	write("other.yaml", string(game))
	write("pktgen.yaml", "pktgen: 1\noutputs: [{schema: my game.yaml, target: markdown, out: docs}]\n")

	r.expect(build, 0, "")
	r.shell("pktgen generate && git init -q && git add . && git commit -q -m first")
	r.expect(check, 0, "")
	r.expect(compare, 0, "no changes")
	r.expect(stale, 0, "")

	// The first schema breaks, and the second is still compared.
	write("my game.yaml", strings.Replace(string(game), "key: u16", "key: u32", 1))
	r.expect(compare, 1, "::error file=my game.yaml,")
	r.expect(compare, 1, "other.yaml: no changes")
	summary, err := os.ReadFile(filepath.Join(r.temp, "summary"))
	require.NoError(t, err)
	assert.Contains(t, string(summary), "Walk.key is now u32, not u16")
	r.expect(stale, 1, "game.md")

	// A waiver that one schema uses is no warning for the other.
	r.inputs["allow"] = "field-resized:Walk,\n  field-added:*"
	output, status := r.run(compare)
	assert.Zero(t, status, output)
	assert.Contains(t, output, "title=field-resized (wire) (waived)::")
	assert.Contains(t, output, "--allow field-added:* matches nothing")
	assert.Equal(t, 1, strings.Count(output, "::warning"), output)
	r.inputs["allow"] = ""

	write("other.yaml", "pktgen: 2\n")
	r.expect(check, 1, "::error file=other.yaml,")
	summary, err = os.ReadFile(filepath.Join(r.temp, "summary"))
	require.NoError(t, err)
	assert.Contains(t, string(summary), "failed\n\n    other.yaml:1:")

	// By default, the schemas are those of the config.
	r.inputs["schemas"] = ""
	r.expect(check, 0, "")
	r.expect(compare, 1, "my game.yaml: 1 wire break")

	r.inputs["against"] = "$(touch ran)"
	r.expect(compare, 1, "no such branch")
	assert.NoFileExists(t, filepath.Join(r.workspace, "ran"))
	r.inputs["schemas"] = " \n"
	r.expect(check, 2, "names no file")

	r.reviewMerges(compare)
}
