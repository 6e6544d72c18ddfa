package names

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// russian spells the letters from а to я.
var russian = strings.Split("a b v g d e zh z i j k l m n o p r s t u f kh ts ch sh shch _ y _ e yu ya", " ")

// Wireshark returns a name as a filter holds it, which is in ASCII.
func Wireshark(name string) string {
	var out strings.Builder
	for _, r := range name {
		switch lower := unicode.ToLower(r); {
		case r < utf8.RuneSelf:
			out.WriteRune(r)
		case lower < 'а' || lower > 'я':
			fmt.Fprintf(&out, "u%04x", r)
		case lower == r:
			out.WriteString(russian[lower-'а'])
		default:
			letters := russian[lower-'а']
			out.WriteString(strings.ToUpper(letters[:1]) + letters[1:])
		}
	}
	return out.String()
}

var filterKeywords = strings.Fields("all all_eq all_ne and any any_eq any_ne bitand bitwise_and contains eq false ge gt in inf infinity le lt matches nan ne not or true xor")

// IsWiresharkKeyword reports a name that makes Wireshark abort if a protocol has it.
func IsWiresharkKeyword(protocol string) bool {
	return len(protocol) < 2 || slices.Contains(filterKeywords, strings.ToLower(protocol))
}
