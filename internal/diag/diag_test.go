package diag

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
)

func sample() *List {
	file := NewFile("a,b.yaml", "имя:\tuint16\n::error::x \x1b[2J\n")
	var l List
	l.Warnf(Pos{file, 2, 1}, "100%%\nsecond line")
	l.Errorf(Pos{file, 1, 6}, "unknown type %q", "uint16")
	l.Errorf(Pos{file, 1, 6}, "unknown type %q", "uint16")
	return &l
}

func TestWriteText(t *testing.T) {
	var text strings.Builder
	require.NoError(t, WriteText(&text, sample().All()))
	assert.Equal(t, `a,b.yaml:1:6: unknown type "uint16"
  | имя: uint16
  |      ^
a,b.yaml:2:1: warning: 100%
  | second line
  | ::error::x �[2J
  | ^
`, text.String())
}

func TestErrHoldsOnlyErrors(t *testing.T) {
	assert.EqualError(t, sample().Err(), "a,b.yaml:1:6: unknown type \"uint16\"\n  | имя: uint16\n  |      ^")
	var l List
	l.Warnf(Pos{}, "a warning")
	assert.NoError(t, l.Err())
}

func TestWriteGitHub(t *testing.T) {
	var text strings.Builder
	require.NoError(t, WriteGitHub(&text, append(sample().All(), Diagnostic{Message: "nowhere"})))
	assert.Equal(t, `::error file=a%2Cb.yaml,line=1,col=6::unknown type "uint16"
::warning file=a%2Cb.yaml,line=2,col=1::100%25%0Asecond line
::error::nowhere
`, text.String())
}

func TestWriteJSON(t *testing.T) {
	var text strings.Builder
	require.NoError(t, WriteJSON(&text, sample().All()[:1]))
	assert.JSONEq(t, `{"diagnostics": [{"file": "a,b.yaml", "line": 1, "column": 6, "severity": "error", "message": "unknown type \"uint16\""}]}`, text.String())
}

func TestOutputIsBounded(t *testing.T) {
	file := NewFile("f", strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000))
	lines := strings.Split(Pos{file, 1, 5001}.Excerpt(), "\n")
	assert.Equal(t, 'X', []rune(lines[0])[strings.Index(lines[1], "^")])
	assert.Less(t, len(lines[0]), 200)

	var l List
	for col := range 1000 {
		l.Errorf(Pos{file, 1, col + 1}, "bad")
	}
	assert.True(t, strings.HasSuffix(l.Err().Error(), "\nand 800 more"))
}

func TestHint(t *testing.T) {
	known := []string{"fields", "from", "opcode", "u8", "u16", "x", "Shape"}
	for word, want := range map[string]string{
		"Fields": `; did you mean "fields"?`,
		"feilds": `; did you mean "fields"?`,
		"form":   `; did you mean "from"?`,
		"opcod":  `; did you mean "opcode"?`,
		"Shаpe":  `; did you mean "Shape"? ("а" is a Cyrillic letter)`,
		"X":      `; did you mean "x"?`,
		"y":      "",
		"banana": "",
		"":       "",
	} {
		assert.Equal(t, want, Hint(word, known), word)
	}
}

func TestWithinEditsAgreesWithTheFullTable(t *testing.T) {
	word := rapid.SliceOfN(rapid.SampledFrom([]rune("abc")), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		a, b := word.Draw(t, "a"), word.Draw(t, "b")
		limit := rapid.IntRange(0, 3).Draw(t, "limit")
		var d [9][9]int
		for i := range len(a) + 1 {
			for j := range len(b) + 1 {
				switch {
				case i == 0 || j == 0:
					d[i][j] = i + j
				case a[i-1] == b[j-1]:
					d[i][j] = d[i-1][j-1]
				default:
					d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
					if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
						d[i][j] = min(d[i][j], d[i-2][j-2]+1)
					}
				}
			}
		}
		assert.Equal(t, d[len(a)][len(b)] <= limit, withinEdits(a, b, limit))
	})
}

func BenchmarkNearest(b *testing.B) {
	names := make([]string, 3000)
	for i := range names {
		names[i] = fmt.Sprint("SomeStruct", i)
	}
	for b.Loop() {
		Nearest("SomeStrukt2999", names)
	}
}

func TestRelatedPlacesAreDataInAnyFile(t *testing.T) {
	here, there := NewFile("a.yaml", "x: 1\nx: 2"), NewFile("b.yaml", "\n\nx: 3")
	var l List
	l.Errorf(Pos{here, 2, 1}, "x is also on %v and on %v", Related{here, 1, 1}, Related{there, 3, 1})
	assert.Equal(t, []Pos{{here, 1, 1}, {there, 3, 1}}, l.All()[0].Related)
	assert.EqualError(t, l.Err(), `a.yaml:2:1: x is also on line 1 and on line 3 of b.yaml
  | x: 2
  | ^
  | see b.yaml:3:1
  | x: 3
  | ^`)

	var out strings.Builder
	require.NoError(t, WriteJSON(&out, l.All()))
	assert.JSONEq(t, `{"diagnostics": [{"file": "a.yaml", "line": 2, "column": 1, "severity": "error",
		"message": "x is also on line 1 and on line 3 of b.yaml",
		"related": [{"file": "a.yaml", "line": 1, "column": 1}, {"file": "b.yaml", "line": 3, "column": 1}]}]}`, out.String())
}
