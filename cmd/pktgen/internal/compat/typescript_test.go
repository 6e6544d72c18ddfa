package compat_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/typescript"
	"github.com/pktgen/pktgen/internal/model"
)

var (
	exported = regexp.MustCompile(`(?ms)^export (interface \S+|const \S+ =) \{(\}|$.*?^\})|^export (function .*?\): \S+)`)
	property = regexp.MustCompile(`(?m)^  [^\s/*]+:.*`)
	// A context is the last parameter, and may be left out. A frame's number is never sent.
	unseen = regexp.MustCompile(`, context\?: Context|: (0x)?[0-9a-f]+n?,`)
)

// exportsOf returns the properties of each interface and enum in a schema's TypeScript, and its functions, which have none.
func exportsOf(t *testing.T, s *model.Schema) map[string][]string {
	files, err := typescript.Generate(s, gen.Options{})
	require.NoError(t, err)
	all := map[string][]string{}
	for _, match := range exported.FindAllStringSubmatch(string(files[0].Content), -1) {
		name := match[1] + unseen.ReplaceAllString(match[3], "")
		all[name] = nil
		for _, line := range property.FindAllString(match[2], -1) {
			all[name] = append(all[name], unseen.ReplaceAllString(line, ""))
		}
	}
	require.NotEmpty(t, all)
	return all
}

// requireSameTypeScript is the oracle for `compatible`: the generated module keeps all that it exported, and requires nothing new.
func requireSameTypeScript(t *testing.T, m mutation) {
	if testing.Short() || m.old.Encoding != model.Binary || compat.Breaks(m.findings, compat.API) {
		return
	}
	new := exportsOf(t, m.new)
	for name, was := range exportsOf(t, m.old) {
		now, kept := new[name]
		require.True(t, kept, "%s is gone\n%s", name, m)
		require.Subset(t, now, was, "%s\n%s", name, m)
		for _, line := range now {
			if strings.HasPrefix(name, "interface") && !strings.Contains(line, "?:") {
				require.Contains(t, was, line, "%s\n%s", name, m)
			}
		}
	}
}
