package check

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
)

func (c *checker) hint(word string, candidates func() []string) string {
	if c.hintsLeft == 0 {
		return ""
	}
	c.hintsLeft--
	return diag.Hint(word, candidates())
}

// qualifiedHint is hint for a name that may lack its protocol, or have one that is not imported.
func (c *checker) qualifiedHint(word string, candidates func() []string) string {
	if protocol, _, ok := strings.Cut(word, "."); ok && c.imports[protocol] == nil && protocolName.MatchString(protocol) {
		return fmt.Sprintf("; no protocol named %s is under `import`", protocol)
	}
	if c.hintsLeft > 0 && len(c.imports) > 0 {
		for _, name := range candidates() {
			if strings.HasSuffix(name, "."+word) {
				c.hintsLeft--
				return fmt.Sprintf("; did you mean %q?", name)
			}
		}
	}
	return c.hint(word, candidates)
}
