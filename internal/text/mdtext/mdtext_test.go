package mdtext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain, with snake_case (1.5)": "plain, with snake_case (1.5)",
		"*a* _b_ __c__ ~d~ $e$ `f`":    `\*a\* \_b\_ \_\_c\_\_ \~d\~ \$e\$ ` + "\\`f\\`",
		"<b>&amp; [a](b) \\":           `\<b\>\&amp; \[a\](b) \\`,
		"# one\n\n\ttwo":               `\# one two`,
		"- item":                       `\- item`,
		"12. item":                     `12\. item`,
		"1.5 is a number":              "1.5 is a number",
		"===":                          `\===`,
		"|---|":                        `\|---|`,
		"a\u202eb\x1b":                 "a\ufffdb\ufffd",
	} {
		assert.Equal(t, want, Escape(text))
	}
}

func TestCodeOutrunsItsBackticks(t *testing.T) {
	assert.Equal(t, "`a`", Code("a"))
	assert.Equal(t, "``` ``a ```", Code("``a"))
	assert.Equal(t, "`a\ufffdb`", Code("a\nb"))
	assert.Empty(t, Code(""))
	assert.Equal(t, "````text\n```\n````\n", Block("text", "```"))
}

func TestRow(t *testing.T) {
	assert.Equal(t, "| a\\|b | | `c\\|d` |\n", Row("a|b", "", Code("c|d")))
}

func TestEscapeKeepsEmojiWholeAndDropsReordering(t *testing.T) {
	assert.Equal(t, "👨\u200D💻 \uFFFDa", Escape("👨\u200D💻 \u202Ea"))
}
