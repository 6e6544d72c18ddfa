package diag

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// maxWord is the longest word, in runes, that gets a suggestion.
const maxWord = 64

// Nearest returns the candidate that word is most likely a misspelling of. Case does not count,
// nor does a Cyrillic letter in place of the Latin one that it looks like. The first of equals wins.
func Nearest(word string, candidates []string) (string, bool) {
	if word == "" || utf8.RuneCountInString(word) > maxWord {
		return "", false
	}
	var wordBuf, candidateBuf [maxWord + 4]rune
	folded := fold(wordBuf[:0], word)
	best, found := "", false
	limit := min(max(len(folded)/3, 1), 3)
	if len(folded) == 1 {
		limit = 0
	}
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - len(folded); gap > limit || -gap > limit || candidate == word {
			continue
		}
		if d := distance(folded, fold(candidateBuf[:0], candidate), limit); d <= limit {
			best, found, limit = candidate, true, d-1
			if d == 0 {
				break
			}
		}
	}
	return best, found
}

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
	if r >= utf8.RuneSelf {
		if latin, ok := lookAlikes[r]; ok {
			return latin
		}
	}
	return r
}

func fold(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, unicode.ToLower(Latin(r)))
	}
	return dst
}

// distance counts the insertions, deletions, replacements and swaps of neighbours between a and b.
// It visits only the cells within limit of the diagonal, and gives up with limit+1.
func distance(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	var rows [3][maxWord + 6]uint8
	before, above, row := &rows[0], &rows[1], &rows[2]
	far := uint8(limit + 1)
	for j := range len(b) + 1 {
		above[j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		first, last := max(1, i-limit), min(len(b), i+limit)
		row[first-1], row[last+1] = min(uint8(i), far), far
		least := row[first-1]
		for j := first; j <= last; j++ {
			d := above[j-1]
			if a[i-1] != b[j-1] {
				d = 1 + min(d, above[j], row[j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d = min(d, before[j-2]+1)
				}
			}
			row[j], least = d, min(least, d)
		}
		if least >= far {
			return limit + 1
		}
		before, above, row = above, row, before
	}
	return int(above[len(b)])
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
