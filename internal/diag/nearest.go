package diag

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Nearest returns the candidate that word is most likely a misspelling of. Case does not count,
// nor does a Cyrillic letter in place of the Latin one that it looks like. The first of equals wins.
func Nearest(word string, candidates []string) (nearest string, ok bool) {
	typed := fold(word)
	most := min(max(len(typed)/3, 1), 3, len(typed)-1) // edits: one for three letters, and none for a lone one
	for _, candidate := range candidates {
		if candidate == word {
			continue
		}
		for most >= 0 && withinEdits(typed, fold(candidate), most) {
			nearest, ok, most = candidate, true, most-1
		}
	}
	return nearest, ok
}

// withinEdits reports whether n insertions, deletions, replacements or swaps of neighbours can make a into b.
func withinEdits(a, b []rune, n int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if n == 0 || len(a) == 0 || len(b) == 0 {
		return max(len(a), len(b)) <= n
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a, b[1:], n-1) || withinEdits(a[1:], b, n-1) || withinEdits(a[1:], b[1:], n-1) ||
		swapped && withinEdits(a[2:], b[2:], n-1)
}

func fold(word string) []rune { return []rune(strings.ToLower(strings.Map(Latin, word))) }

// Hint returns `; did you mean "x"?` for the nearest candidate, or "" if none is near.
func Hint(word string, candidates []string) string {
	if hint := FalseSpaceHint(word); hint != "" {
		return hint
	}
	nearest, ok := Nearest(word, candidates)
	if !ok {
		return ""
	}
	hint := fmt.Sprintf("; did you mean %q?", nearest)
	for _, r := range word {
		// Without this the two spellings would look the same.
		if Latin(r) != r && utf8.RuneCountInString(nearest) == len(nearest) {
			return hint + fmt.Sprintf(" (%q is a Cyrillic letter)", string(r))
		}
	}
	return hint
}

var lookAlikes = map[rune]rune{
	'А': 'A', 'В': 'B', 'С': 'C', 'Е': 'E', 'Н': 'H', 'І': 'I', 'К': 'K', 'М': 'M', 'О': 'O', 'Р': 'P', 'Т': 'T', 'Х': 'X', 'У': 'Y',
	'а': 'a', 'в': 'b', 'с': 'c', 'е': 'e', 'і': 'i', 'к': 'k', 'м': 'm', 'о': 'o', 'р': 'p', 'х': 'x', 'у': 'y',
}

// Latin returns the Latin letter that a Cyrillic one looks like, and any other rune as it is.
func Latin(r rune) rune {
	return cmp.Or(lookAlikes[r], r)
}

// FalseSpace names a character that looks like a space, and is none to YAML.
func FalseSpace(r rune) string {
	if r == '\u00A0' || r == '\u202F' {
		return fmt.Sprintf("%U, a no-break space, which only looks like a space", r)
	}
	return fmt.Sprintf("%U, which only looks like a space", r)
}

// FalseSpaceHint returns the end of a message about a word that has such a character, or "".
func FalseSpaceHint(word string) string {
	for _, r := range word {
		if r != ' ' && unicode.Is(unicode.Zs, r) {
			return "; it has " + FalseSpace(r)
		}
	}
	return ""
}
