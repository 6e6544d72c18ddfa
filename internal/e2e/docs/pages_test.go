package docs

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
)

const root = "../../.."

// pages returns the text of each hand-written page, by its path from the root.
func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			texts[filepath.ToSlash(path[len(root)+1:])] = string(text)
		}
	}
	require.Contains(t, texts, "docs/tutorial.md")
	return texts
}

// environment builds the commands, and returns the variables under which a page finds them.
func environment(t *testing.T) []string {
	if testing.Short() {
		t.Skip("builds the commands, and the programs that the manual shows")
	}
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need sh on PATH")
	}
	bin := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "./cmd/pktgen", "./cmd/uowalk")
	build.Dir = root
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GOPROXY=off", "GOWORK=off", "NO_COLOR=1",
		"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "NuGetAudit=false")
}

func TestPagesRun(t *testing.T) {
	env := environment(t)
	for name, text := range pages(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := reader{t, name, t.TempDir(), env}
			blocks, _ := split(text)
			for _, b := range blocks {
				r.follow(b)
			}
		})
	}
}

// reader does what one page says.
type reader struct {
	t    *testing.T
	page string
	dir  string
	env  []string
}

var wholeSchema = regexp.MustCompile(`(?ms)^pktgen: 1\b.*^protocol:`)

func (r reader) follow(b block) {
	if name := b.fileName(); name != "" {
		r.write(filepath.Join(r.dir, name), b.text)
	}
	switch {
	case b.language == "yaml" && wholeSchema.MatchString(b.text):
		path := filepath.Join(r.t.TempDir(), "schema.yaml")
		r.write(path, b.text)
		out, err := r.run("pktgen check '" + path + "'")
		assert.Equal(r.t, b.marked("invalid"), err != nil, "%s:%d: is the schema invalid?\n%s", r.page, b.line, out)
	case b.language == "console":
		r.runSteps(b)
	case b.language == "sh":
		r.checkFlags(b)
	}
}

func (r reader) runSteps(b block) {
	if b.marked("csharp") {
		cstest.Mono(r.t)
	}
	if b.marked("dotnet") {
		cstest.Dotnet(r.t)
	}
	if b.marked("typescript") {
		tstest.Need(r.t).LinkModules(r.t, r.dir)
	}
	for _, s := range b.steps() {
		out, err := r.run(s.command)
		if s.output == "" || strings.Contains(s.output, "...\n") && !b.marked("fails") {
			require.NoError(r.t, err, "%s:%d: %s\n%s", r.page, b.line, s.command, out)
		}
		if !s.printed(out) {
			require.Equal(r.t, s.output, out, "%s:%d: %s", r.page, b.line, s.command)
		}
	}
}

var (
	ourCommand = regexp.MustCompile(`(?m)(?:^|\| |go tool )(pktgen|uowalk) ([a-z]+)([^|#>\n]*)`)
	longFlag   = regexp.MustCompile(` (--[a-z][a-z-]*)`)
)

func (r reader) checkFlags(b block) {
	for _, call := range ourCommand.FindAllStringSubmatch(strings.ReplaceAll(b.text, "\\\n", " "), -1) {
		command := call[1] + " " + call[2]
		help, _ := r.run(command + " --help")
		assert.Contains(r.t, help, command, "%s:%d: no such command", r.page, b.line)
		for _, flag := range longFlag.FindAllStringSubmatch(call[3], -1) {
			assert.Regexp(r.t, flag[1]+`\s`, help, "%s:%d: %s has no such flag", r.page, b.line, command)
		}
	}
}

func (r reader) write(path, text string) {
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o644))
}

func (r reader) run(command string) (string, error) {
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = r.dir, r.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

var (
	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	for name, text := range pages(t) {
		_, prose := split(text)
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose, ""), -1) {
			target, err := url.Parse(match[1])
			require.NoError(t, err, name)
			if target.IsAbs() {
				continue
			}
			path := filepath.Join(root, name)
			if target.Path != "" {
				path = filepath.Join(filepath.Dir(path), target.Path)
			}
			_, err = os.Stat(path)
			if assert.NoError(t, err, "%s links to %s", name, target) && target.Fragment != "" && filepath.Ext(path) == ".md" {
				assert.Contains(t, anchors(t, path), target.Fragment, "%s links to %s", name, target)
			}
		}
	}
}

// anchors returns the fragments that GitHub gives a page's headings.
func anchors(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	_, prose := split(string(text))
	var slugs []string
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

// A newcomer should be able to read the manual once, so a new page is paid for by cutting another.
func TestTheManualKeepsToItsBudget(t *testing.T) {
	const budget = 34_000
	words := 0
	for name, text := range pages(t) {
		if name == "README.md" || strings.HasPrefix(name, "docs/") {
			words += len(strings.Fields(text))
		}
	}
	assert.LessOrEqual(t, words, budget, "words, as wc -w README.md docs/*.md counts them")
}
