package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItRefusesTheMarkedLinesAndNoOthers(t *testing.T) {
	text, err := os.ReadFile("testdata/sample/sample.go")
	require.NoError(t, err)
	var wanted []string
	for i, line := range strings.Split(string(text), "\n") {
		if _, words, marked := strings.Cut(line, "// want: "); marked {
			wanted = append(wanted, fmt.Sprintf(`sample\.go:%d:\d+: %s`, i+1, strings.TrimSpace(words)))
		}
	}
	findings, err := check("./testdata/sample")
	require.NoError(t, err)
	require.Len(t, findings, len(wanted))
	for i, finding := range findings {
		assert.Regexp(t, wanted[i], finding)
	}
}

func TestAPackageThatCannotBeLoadedIsAnError(t *testing.T) {
	_, err := check("./testdata/missing")
	assert.ErrorContains(t, err, "go list")
}
