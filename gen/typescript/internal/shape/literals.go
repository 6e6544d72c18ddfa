package shape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// escape writes a character that cannot be seen, or that may change how its neighbours are shown, by its number.
func escape(text string, special *strings.Replacer) string {
	var escaped strings.Builder
	for _, r := range special.Replace(text) {
		if unicode.IsPrint(r) {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, `\u{%x}`, r)
		}
	}
	return escaped.String()
}

var (
	inString   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	inTemplate = strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\x24{`)
	// An @ would start a tag such as @deprecated or @ts-ignore, and #__ a note for bundlers.
	inComment = strings.NewReplacer("*/", `*\/`, "@", `\@`, "#__", `#\__`, "\t", " ")
)

// String returns a string literal.
func String(text string) string { return `"` + escape(text, inString) + `"` }

// Template returns a literal with an expression between two texts.
func Template(before, value, after string) string {
	return "`" + escape(before, inTemplate) + "${" + value + "}" + escape(after, inTemplate) + "`"
}

// Doc returns the lines of a comment, of which there are none for no text.
func Doc(text string) []string {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n")
	if len(lines) == 1 && lines[0] == "" {
		return nil
	}
	if len(lines) == 1 {
		return []string{"/** " + escape(lines[0], inComment) + " */"}
	}
	comment := []string{"/**"}
	for _, line := range lines {
		comment = append(comment, strings.TrimRight(" * "+escape(line, inComment), " "))
	}
	return append(comment, " */")
}

// Number returns an integer literal.
func Number(n model.Num, hex, big bool) string {
	text := n.String()
	if hex && n.Negative() {
		text = fmt.Sprintf("%#x", n.Int64())
	} else if hex && n.Bits() > 9 {
		text = fmt.Sprintf("%#x", n.Bits())
	}
	if big {
		return text + "n"
	}
	return text
}

// Float returns the literal of a finite number.
func Float(f float64) string {
	if plain := strconv.FormatFloat(f, 'f', -1, 64); len(plain) <= len("-0.00012345678901234567") {
		return plain
	}
	return strconv.FormatFloat(f, 'g', -1, 64)
}

// Bytes returns an array of numbers.
func Bytes(data []byte) string {
	items := make([]string, len(data))
	for i, b := range data {
		items[i] = fmt.Sprintf("0x%02x", b)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// EnumMember returns the name of a number, or nothing if the enum, which may be nil, has none.
func EnumMember(e *model.Enum, n model.Num) string {
	if e == nil || e.ByValue(n) == nil {
		return ""
	}
	return names.TypeScriptEnum(e.Name) + "." + e.ByValue(n).Name
}

// ContextValue returns a value of a context variable.
func ContextValue(v *model.ContextVar, n model.Num) string {
	if v.IsVersion() {
		return String(v.Spell(n))
	}
	t, isInt := v.Type.(*model.Int)
	switch {
	case !isInt:
		return v.Spell(n)
	case EnumMember(t.Enum, n) != "":
		return EnumMember(t.Enum, n)
	}
	return Number(n, false, model.IsBigInt(t))
}
