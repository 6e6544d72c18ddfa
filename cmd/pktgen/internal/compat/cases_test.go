package compat_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata")

// testCase is one entry of a testdata/*.cases file:
//
//	== its name: the rules that it must give, in order; rule? is a wire break with no witness
//	  a line of both schemas
//	- a line of the old one
//	+ a line of the new one
//	> a line of what is printed, which -update rewrites
//
// The lines after "  fields:" are the body of a packet P. What a case leaves out of the top level is filled in.
type testCase struct {
	file, name string
	rules      []string
	source     []string
	printed    []string
}

func readCases(t *testing.T) (cases []*testCase) {
	files, err := filepath.Glob("testdata/*.cases")
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, entry := range strings.Split("\n"+string(data), "\n== ")[1:] {
			lines := strings.Split(strings.TrimSpace(entry), "\n")
			name, rules, _ := strings.Cut(lines[0], ":")
			c := &testCase{file: file, name: name, rules: strings.Fields(rules), source: lines[:1]}
			for _, line := range lines[1:] {
				if text, ok := strings.CutPrefix(line, "> "); ok {
					c.printed = append(c.printed, text)
				} else {
					c.source = append(c.source, line)
				}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// schema returns the text without the lines that start with skip.
func (c *testCase) schema(skip byte) string {
	var top, body string
	inBody := false
	for _, line := range c.source[1:] {
		switch {
		case line[0] == skip:
		case line == "  fields:":
			inBody = true
		case inBody:
			body += "    " + line[2:] + "\n"
		default:
			top += line[2:] + "\n"
		}
	}
	text := "pktgen: 1\n"
	if !strings.Contains(top, "protocol:") {
		text += "protocol: test\n"
	}
	if strings.Contains(c.file, "msgpack") && !strings.Contains(top, "encoding:") {
		text += "encoding: msgpack\n"
	} else if !strings.Contains(top, "frames:") && !strings.Contains(top, "msgpack") {
		text += "frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}\n"
	}
	if inBody {
		top += "packets:\n  P:\n    from: server\n    opcode: 1\n    fields:\n" + body
	}
	return text + top
}

func load(t testing.TB, name, text string) *model.Schema {
	t.Helper()
	var diags diag.List
	s := check.Schema(name, []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

func TestCases(t *testing.T) {
	files := map[string]string{}
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			old, new := load(t, "old.yaml", c.schema('+')), load(t, "new.yaml", c.schema('-'))
			rules, printed := []string{}, []string(nil)
			m := mutation{old: old, new: new, findings: compat.Compare(old, new)}
			requireSameTypeScript(t, m)
			for _, f := range m.findings {
				rules = append(rules, f.Rule.Name+pick(f.Rule.Class == compat.Wire && f.Witness == nil, "?", ""))
				printed = append(printed, f.Message+pick(f.Scope() != "", " ("+f.Scope()+")", ""))
				if w := f.Witness; w != nil {
					requireTrueWitness(t, old, new, f)
					printed = append(printed, "  "+hex(w.Bytes)+": "+w.Outcome)
				}
				assert.Equal(t, "new.yaml", f.Pos.FileName())
				requireWaivable(t, f)
			}
			assert.Equal(t, c.rules, rules)
			if *update {
				c.printed = printed
			}
			assert.Equal(t, c.printed, printed)
			assert.Empty(t, compat.Compare(new, load(t, "new.yaml", c.schema('-'))), "a schema differs from itself")
		})
		files[c.file] += "== " + strings.Join(c.source, "\n") + "\n"
		for _, line := range c.printed {
			files[c.file] += "> " + line + "\n"
		}
		files[c.file] += "\n"
	}
	for file, text := range files {
		if *update {
			require.NoError(t, os.WriteFile(file, []byte(strings.TrimSuffix(text, "\n")), 0o644))
		}
	}
}

func TestEachRuleHasACase(t *testing.T) {
	tested := []string{"not-compared", "import-added", "import-removed", "schema-removed"} // which take more than two small files, and have tests of their own
	for _, c := range readCases(t) {
		tested = append(tested, c.rules...)
	}
	for _, rule := range compat.Rules {
		assert.True(t, slices.Contains(tested, rule.Name) || slices.Contains(tested, rule.Name+"?"), rule.Name)
	}
}

func hex(data []byte) string {
	const most = 96
	if len(data) > most {
		return fmt.Sprintf("% X ... (%d bytes)", data[:most], len(data))
	}
	return fmt.Sprintf("% X", data)
}

func requireWaivable(t *testing.T, f *compat.Finding) {
	var waivers []compat.Waiver
	for _, name := range f.Names() {
		waivers = append(waivers, compat.Waiver{Rule: f.Rule, Name: name})
	}
	waived := *f
	require.Empty(t, compat.Waive([]*compat.Finding{&waived}, waivers), f.Message)
	require.True(t, waived.Waived, f.Message)
}
