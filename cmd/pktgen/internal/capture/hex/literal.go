package hex

import (
	"regexp"
	"strings"
)

// language is as much as is known of what a literal is written in.
type language uint8

const (
	anyLanguage language = iota
	cLanguage            // 012 is octal, and \x takes all the digits after it
	goLanguage           // 012 is octal
	decimalZero          // C# and Rust, where 012 is twelve
	hexList              // what Node and Rust print in hex, with no 0x
)

var declarations = []struct {
	pattern  *regexp.Regexp
	language language
}{
	{regexp.MustCompile(`\](byte|uint8)\b`), goLanguage},
	{regexp.MustCompile(`\b(char|u?int8_t|BYTE|byte +\w+ *\[)`), cLanguage},
	{regexp.MustCompile(`\b[Bb]yte *[\[>]|\bu8\b|\bvec!`), decimalZero},
}

// languageOf reads the code before a literal.
func languageOf(code string) language {
	for _, d := range declarations {
		if d.pattern.MatchString(code[max(len(code)-MaxRowSize, 0):]) {
			return d.language
		}
	}
	return anyLanguage
}

const nodeBuffer = "<Buffer"

var (
	// A list starts with a number and a comma, or is only numbers. Other brackets hold a size, a time or the like.
	listPattern = regexp.MustCompile(`^[\[{]\s*(/\*.*?\*/\s*)?((\(\w+( \w+)?\) *)?(-?\d\w*|[[:xdigit:]]{1,2}|b?'\\?.\w{0,2}'|["']0x\w+["'])\s*(,|;\s*\d+\])|(\d{1,3} +)+\d{1,3} *[\]}]|(/[/*].*|#.*)?$)`)
	// One item is a list only where code expects one.
	oneItemPattern = regexp.MustCompile(`^(\{\s*-?\d\w*\s*\}|\[\s*-?\d\w*\s*\]\s*([;)]|$))`)
	codePattern    = regexp.MustCompile(`([=(&!]|\d\)|\] *(byte|uint8)?)\s*$`)
	// Quotes hold bytes only if they say so, or have an escape that text has no use for.
	bytesTypePattern = regexp.MustCompile(`(\[\]byte\(|\bchar \w+\[\d*\] *= *)$`)
	stringPattern    = regexp.MustCompile(`^(b["']|"([^"\\]|\\.)*?\\(x[[:xdigit:]]|[0-3][0-7]{2})|'([^'\\]|\\.)*?\\x[[:xdigit:]])`)
)

// StartsLiteral reports whether a list or a string of bytes starts at a byte of a line.
func StartsLiteral(line string, at int) bool {
	before, rest := line[:at], line[at:min(len(line), at+MaxRowSize)]
	switch rest[0] {
	case '<':
		return strings.HasPrefix(rest, nodeBuffer)
	case '[', '{':
		return listPattern.MatchString(rest) || oneItemPattern.MatchString(rest) && codePattern.MatchString(before[max(at-MaxRowSize, 0):])
	case 'b', '"', '\'':
		if at > 0 && isAlphanumeric(line[at-1]) {
			return false
		}
		alone := rest[0] == '"' && strings.Contains(rest, `\`) && strings.TrimSpace(before) == ""
		return stringPattern.MatchString(rest) || alone || rest[0] == '"' && bytesTypePattern.MatchString(before[max(at-MaxRowSize, 0):])
	}
	return false
}

func isAlphanumeric(c byte) bool { return c == '_' || isDecimal(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDecimal(c byte) bool      { return c >= '0' && c <= '9' }

// Literal reads bytes as C, C#, Go, Rust, Python and Node write and print them. The zero value is ready to use.
type Literal struct {
	Guess string // what the last line was taken to mean, if it could mean something else

	above    string // the code in the line before
	language language
	closer   byte // of the list that is open, or 0
	items    int  // in that list so far
	comment  bool // a block comment is open
}

// InList reports whether a list goes on in the next line.
func (l *Literal) InList() bool { return l.closer != 0 }

// Declare takes a line of code with no bytes, which may give the language of a list on the next.
func (l *Literal) Declare(line string) { *l = Literal{above: line} }

// Continues reports whether a line belongs to the open list. A bracket at the end of a line may have opened other code.
func (l *Literal) Continues(line string) bool {
	line = strings.TrimSpace(line)
	if l.InList() && l.items == 0 && !l.comment && !IsBlankOrComment(line) && !strings.HasPrefix(line, "/*") &&
		!listPattern.MatchString("["+line[:min(len(line), MaxRowSize)]+",") && len(SplitBareRow(line).Groups) == 0 {
		l.closer = 0
	}
	return l.InList()
}

// Append appends the bytes of the literals in the source's line, from one that starts at a byte of it or is open.
// It returns where the last one ends.
func (l *Literal) Append(dst []byte, src *Source, at int) (_ []byte, end int, err error) {
	text := src.Text
	l.Guess = ""
	if l.above != "" {
		l.language, l.above = languageOf(l.above), ""
	}
	if declared := languageOf(text[:at]); !l.InList() && (declared != anyLanguage || strings.TrimSpace(text[:at]) != "") {
		l.language = declared
	}
	for end = 0; at < len(text); at++ {
		if !l.InList() && !StartsLiteral(text, at) {
			if end > 0 && (text[at] == '#' || strings.HasPrefix(text[at:], "//")) {
				break
			}
			continue
		}
		if gap := strings.TrimSpace(text[end:at]); !l.InList() && (end == 0 || gap != "+") && operatorPattern.MatchString(gap) {
			return dst, 0, src.ErrorAt(at, notWorkedOut)
		}
		if l.InList() || strings.ContainsRune("[{<", rune(text[at])) {
			dst, end, err = l.appendList(dst, src, at)
		} else {
			dst, end, err = l.appendWholeString(dst, src, at)
		}
		if err != nil {
			l.closer = 0
			return dst, 0, err
		}
		at = end - 1
	}
	if restPattern.MatchString(text[end:]) {
		return dst, 0, src.ErrorAt(end, notWorkedOut)
	}
	return dst, end, nil
}

const notWorkedOut = "this is a part of an expression, or is shortened, so its bytes are not known; paste them all"

var (
	operatorPattern = regexp.MustCompile(`[\w)\]] *\+$|^[)\s]*[+*]|\w \*$`)
	restPattern     = regexp.MustCompile(`^[)\s]*([+*%]|\.\.\.|…|\[.*:)`)
)

// End checks that the text may end here.
func (l *Literal) End(src *Source) error {
	closer, open := l.closer, l.InList() && l.items > 0
	*l = Literal{}
	if open {
		return src.ErrorAt(0, "the list ends without its %q, so it may be cut short", string(closer))
	}
	return nil
}
