package compat_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/report"
)

func printed(t *testing.T, r report.Report, write func(report.Report, io.Writer) error) string {
	var text strings.Builder
	require.NoError(t, write(r, &text))
	return text.String()
}

// A default is the one place where a schema's free text reaches a finding.
func TestSchemaTextStaysText(t *testing.T) {
	const schema = "pktgen: 1\nprotocol: test\nencoding: msgpack\npackets: {P: {from: server, opcode: 1, fields: [a: {type: string, default: %s}]}}"
	const name = "::a,`b`|c.yaml"
	awkward := `"x\n::error::y %0A \e[31m \u202E ` + "``` | <!-- @all ##[group]" + `"`
	r := report.Report{Old: "old.yaml", New: name, FailOn: compat.Wire}
	r.Findings = compat.Compare(load(t, "old.yaml", fmt.Sprintf(schema, "plain")), load(t, name, fmt.Sprintf(schema, awkward)))
	require.Len(t, r.Findings, 1)

	text := printed(t, r, report.Report.WriteText)
	assert.NotRegexp(t, `(?m)^\s*::|##\[|[\x1b\x{202E}]`, text)

	annotations := strings.Split(strings.TrimSpace(printed(t, r, report.Report.WriteGitHub)), "\n")
	require.Len(t, annotations, 2, "one annotation and the summary")
	assert.True(t, strings.HasPrefix(annotations[0], "::error file=%3A%3Aa%2C`b`|c.yaml,"), annotations[0])
	assert.Contains(t, annotations[0], "%250A")
	assert.NotRegexp(t, `^\s*::`, annotations[1])

	markdown := printed(t, r, report.Report.WriteMarkdown)
	assert.Contains(t, markdown, "## ``"+name+"``: 1 wire break\n")
	assert.Regexp(t, "(?m): ````P.a now reads as .*<!-- @all.*````$", markdown)

	var document struct {
		Findings []struct{ File, Message string }
	}
	require.NoError(t, json.Unmarshal([]byte(printed(t, r, report.Report.WriteJSON)), &document))
	assert.Equal(t, name, document.Findings[0].File)
	assert.Equal(t, r.Findings[0].Message, document.Findings[0].Message)
}

func TestMarkdownFitsInAComment(t *testing.T) {
	r := report.Report{Old: "uo", New: "orion", FailOn: compat.Wire}
	r.Findings = compat.Compare(load(t, "uo", readFile(t, "../../../../schema/uo.yaml")), load(t, "orion", readFile(t, "../../../../schema/orion.yaml")))
	markdown := printed(t, r, report.Report.WriteMarkdown)
	assert.Less(t, len(markdown), 65536)
	assert.Regexp(t, "\nAnd \\d+ more, which `pktgen diff` prints.\n$", markdown)
}

func TestALongLayoutShowsTheRowsNearTheChange(t *testing.T) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("f%d: u8", i))
	}
	old := header + packetOf(fields...)
	findings := compat.Compare(load(t, "old.yaml", old), load(t, "new.yaml", strings.Replace(old, "- f20:", "- extra: u16\n      - f20:", 1)))
	require.Len(t, findings, 1)
	text := printed(t, report.Report{Findings: findings}, report.Report.WriteText)
	assert.Contains(t, strings.ReplaceAll(text, "  | ", ""), `old P, by offset:
   ...
    19  f18  u8
    20  f19  u8
    21  f20  u8
    22  f21  u8
   ...
new P, by offset:
   ...
    19  f18    u8
    20  f19    u8
+   21  extra  u16
    23  f20    u8
    24  f21    u8
   ...
witness:`)
}
