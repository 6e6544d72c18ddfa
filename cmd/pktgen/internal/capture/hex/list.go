package hex

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var closers = map[byte]byte{'[': ']', '{': '}', '<': '>'}

var (
	castPattern   = regexp.MustCompile(`^\(\w+( \w+)?\)`)
	suffixPattern = regexp.MustCompile(`(?i)_?([ui]8|u)$`)
)

// appendList reads a list as far as this line has it.
func (l *Literal) appendList(dst []byte, src *Source, at int) (_ []byte, end int, err error) {
	text := src.Text
	if !l.InList() {
		l.closer, l.items = closers[text[at]], 0
		if strings.HasPrefix(text[at:], nodeBuffer) {
			l.language, at = hexList, at+len(nodeBuffer)-1
		}
		at++
	}
	for ; at < len(text); at = end {
		rest := text[at:]
		blanks, _ := skipBlanks(text, at)
		end = max(at+1, blanks)
		switch {
		case l.comment && strings.HasPrefix(rest, "*/"), !l.comment && strings.HasPrefix(rest, "/*"):
			l.comment, end = !l.comment, at+2
		case l.comment || blanks > at || rest[0] == ',':
		case rest[0] == '#' || strings.HasPrefix(rest, "//"):
			end = len(text)
		case rest[0] == l.closer:
			l.closer = 0
			return dst, end, nil
		case rest[0] == '(' && castPattern.MatchString(rest):
			end = at + len(castPattern.FindString(rest))
		default:
			dst, end, err = l.appendItem(dst, src, at)
			if err != nil {
				return dst, 0, err
			}
			l.items++
		}
	}
	return dst, len(text), nil
}

func (l *Literal) appendItem(dst []byte, src *Source, at int) (_ []byte, end int, err error) {
	rest := src.Text[at:]
	if strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…") {
		return dst, 0, src.ErrorAt(at, "the rest of the bytes were not printed; print them all, as hex")
	}
	word, quoted := rest[1:], strings.HasPrefix(rest[1:], "0x") // Python prints the numbers that hex() gives as strings
	if quote := strings.TrimPrefix(rest, "b"); strings.HasPrefix(quote, "'") || strings.HasPrefix(quote, `"`) {
		if !quoted {
			return l.appendCharacter(dst, src, at)
		}
	} else {
		word, quoted = rest, false
	}
	size := 0
	for size < len(word) && (isAlphanumeric(word[size]) || size == 0 && word[0] == '-') {
		size++
	}
	if size == 0 {
		return dst, 0, src.ErrorAt(at, "expected a number or %q; expressions are not worked out", string(l.closer))
	}
	if l.items == 0 && l.language == anyLanguage {
		if err := l.chooseBase(src, at); err != nil {
			return dst, 0, err
		}
	}
	value, problem := l.number(word[:size])
	if problem != "" {
		return dst, 0, src.ErrorAt(at, "%s", problem)
	}
	if quoted {
		size += 2
	}
	if at+size > len(src.Text) || strings.HasPrefix(src.Text[at+size:], "-") {
		return dst, 0, src.ErrorAt(at, "expected a number and then a comma; expressions are not worked out")
	}
	return append(dst, value), at + size, nil
}

func (l *Literal) appendCharacter(dst []byte, src *Source, at int) ([]byte, int, error) {
	out, end, err := l.appendString(dst, src, at)
	if err == nil && len(out) != len(dst)+1 {
		return dst, 0, src.ErrorAt(at, "expected one byte; a list of strings is not read")
	}
	return out, end, err
}

// chooseBase tells hex from decimal by the first line of a list that no declaration explains.
func (l *Literal) chooseBase(src *Source, at int) error {
	body, _, closed := strings.Cut(src.Text[at:], string(l.closer))
	body = body[:cmp.Or(max(strings.IndexAny(body, "/#"), 0), len(body))]
	letters, zeros, pairs := false, false, true
	for word := range strings.FieldsSeq(strings.ReplaceAll(body, ",", " ")) {
		if len(word) > 2 || countDigits(word) < len(word) {
			return nil
		}
		letters, zeros, pairs = letters || strings.Trim(word, "0123456789") != "", zeros || word[0] == '0', pairs && len(word) == 2
	}
	switch {
	case letters || zeros && pairs:
		l.language = hexList
	case pairs && !strings.Contains(body, ",") && strings.Contains(strings.TrimSpace(body), " "):
		return src.ErrorAt(at, "these numbers may be hex, or decimal as Go prints them; for hex take the brackets away, and for decimal add commas")
	case pairs && closed:
		l.Guess = "the numbers in the list are decimal; if they are hex, take the brackets away"
	}
	return nil
}

// number returns the byte that a word means, or why there is none.
func (l *Literal) number(word string) (value byte, problem string) {
	base := 0
	if l.language == hexList && !hasHexPrefix(word) {
		base = 16
	} else if !isDecimal(word[len(word)-1]) || strings.HasSuffix(word, "8") {
		word = suffixPattern.ReplaceAllString(word, "")
	}
	if base == 0 && len(word) > 1 && word[0] == '0' && isDecimal(word[1]) {
		switch significant := strings.TrimLeft(word, "0"); {
		case l.language == decimalZero:
			base = 10
		case l.language == anyLanguage && (len(significant) > 1 || significant > "7"):
			return 0, "a number with a leading zero is octal in C and Go, and decimal in C# and Rust; paste the type too, or take the zero away"
		}
	}
	n, err := strconv.ParseInt(word, base, 16)
	if err != nil || n < -128 || n > 255 {
		return 0, "expected a number that fits a byte; hex needs 0x here, and names are not looked up"
	}
	return byte(n), ""
}
