package syntax

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
)

func TestParseJSON(t *testing.T) {
	for source, want := range map[string]string{
		`{"я": [18446744073709551615, -0.10e+3], "b":null}`: `{"я"@7:2=[18446744073709551615@7:8 -0.10e+3@7:30]@7:7 "b"@7:41=<null>@7:45}@7:1`,
		"[\r\n true,\n{}]":                `[true@8:2 {}@9:1]@7:1`,
		`"\n\/\u0416\ud834\udd1e\u0000."`: `"\n/Ж𝄞\x00."@7:1`,
	} {
		var diags diag.List
		root := ParseJSON("f", 7, []byte(source), &diags)
		require.NoError(t, diags.Err())
		assert.Equal(t, want, show(root, true))
	}
}

func TestParseJSONErrors(t *testing.T) {
	for source, want := range map[string]string{
		``:                       `1:1: invalid JSON: expected a value, found the end of the input`,
		`{"a": 1,}`:              `1:9: invalid JSON: expected a key in double quotes, found "}"`,
		`{'a': 1}`:               `1:2: invalid JSON: expected a key in double quotes, found "'"; JSON text goes in straight double quotes`,
		`[1 2]`:                  `1:4: invalid JSON: expected "," or "]", found "2"`,
		`[True]`:                 `1:2: invalid JSON: True is not a value; did you mean "true"?`,
		`[0x1F]`:                 `1:2: invalid JSON: 0x1F is not a value; numbers are decimal, and text goes in double quotes`,
		`1 2`:                    `1:3: invalid JSON: expected nothing after the value, found "2"`,
		`{"a":1,"a":2}`:          `1:8: duplicate key "a"; the first is on line 1`,
		`"\ud834x"`:              `1:2: invalid JSON: \ud834 is half of a surrogate pair`,
		`"C:\Users"`:             `1:4: invalid JSON: unknown escape; a backslash is written \\`,
		"\"\xC8\xEC\xFF\"":       `1:2: the text is not UTF-8; save the file as UTF-8`,
		strings.Repeat("[", 1e6): `1:8201: nesting is deeper than the limit of 8200 levels`,
	} {
		var diags diag.List
		assert.Nil(t, ParseJSON("f", 1, []byte(source), &diags))
		assert.Equal(t, want, messages(&diags))
	}
}

// FuzzParseJSON holds the parser to encoding/json, which is laxer only about text, repeated keys and depth.
func FuzzParseJSON(f *testing.F) {
	f.Add(`{"packet": "A", "value": {"a": [1, -2.5e3, true, null, "\u0416\n"]}}`)
	f.Add(`"\ud834\udd1e"`)
	f.Fuzz(func(t *testing.T, source string) {
		var diags diag.List
		root := ParseJSON("f", 1, []byte(source), &diags)
		if root == nil {
			require.Error(t, diags.Err())
			if json.Valid([]byte(source)) {
				require.Regexp(t, "surrogate|UTF-8|duplicate|limit", messages(&diags))
			}
			return
		}
		require.True(t, json.Valid([]byte(source)))
		requireSound(t, root, 0)
		if root.Quoted {
			var want string
			require.NoError(t, json.Unmarshal([]byte(source), &want))
			require.Equal(t, want, root.Text)
		}
	})
}
