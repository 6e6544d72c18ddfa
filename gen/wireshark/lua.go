package wireshark

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/model"
)

// code is a Lua expression.
type code string

func (c code) String() string { return string(c) }

// luaTable is a table, perhaps as the argument of a function.
type luaTable struct {
	function string
	keyed    []keyedValue
	listed   []fmt.Stringer
	onLines  bool
}

type keyedValue struct {
	key   string
	value fmt.Stringer
}

func (k keyedValue) String() string { return k.key + " = " + k.value.String() }

// table starts a table on one line, and block one with a line for each thing that it lists.
func table(function string) *luaTable { return &luaTable{function: function} }
func block(function string) *luaTable { return &luaTable{function: function, onLines: true} }

func (t *luaTable) set(key string, value fmt.Stringer) *luaTable {
	t.keyed = append(t.keyed, keyedValue{key, value})
	return t
}

// put is set for a key that is a number.
func (t *luaTable) put(key model.Num, value fmt.Stringer) *luaTable { return t.set(numKey(key), value) }

func (t *luaTable) flag(key string, on bool) *luaTable {
	if on {
		t.set(key, code("true"))
	}
	return t
}

func (t *luaTable) doc(text string) *luaTable {
	if text != "" {
		t.set("doc", quote(oneLine(text)))
	}
	return t
}

func (t *luaTable) add(value fmt.Stringer) *luaTable {
	t.listed = append(t.listed, value)
	return t
}

func (t *luaTable) String() string {
	start, keyed := strings.TrimSpace(t.function+" {"), join(t.keyed, ", ")
	switch {
	case len(t.keyed)+len(t.listed) == 0:
		return start + "}"
	case len(t.listed) == 0:
		return start + " " + keyed + " }"
	case keyed != "":
		start += " " + keyed + ","
	}
	if !t.onLines {
		return start + " " + join(t.listed, ", ") + " }"
	}
	return start + "\n  " + strings.ReplaceAll(join(t.listed, ",\n"), "\n", "\n  ") + ",\n}"
}

func join[T fmt.Stringer](values []T, between string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return strings.Join(texts, between)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// quote writes a string, in which all that does not print as itself is escaped.
func quote(text string) code {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(escape([]byte(string(r))))
		}
	}
	return code(`"` + out.String() + `"`)
}

func quoteBytes(b []byte) code { return code(`"` + escape(b) + `"`) }

func escape(b []byte) string {
	var out strings.Builder
	for _, c := range b {
		fmt.Fprintf(&out, `\x%02X`, c)
	}
	return out.String()
}

func number(n int) code { return code(strconv.Itoa(n)) }

// double writes a float exactly, and so that Lua 5.4 does not take it for an integer.
func double(f float64) code { return code(strconv.FormatFloat(f, 'e', -1, 64)) }

// halves splits a number as numbers.lua does. It is plain there unless it is wide.
func halves(n model.Num) (high int64, low uint32, wide bool) {
	high = int64(n.Bits() >> 32)
	if n.Negative() {
		high = n.Int64() >> 32
	}
	return high, uint32(n.Bits()), high < -1<<20 || high >= 1<<20
}

func num(n model.Num) code {
	if high, low, wide := halves(n); wide {
		return code(fmt.Sprintf("{ %d, %d }", high, low))
	}
	return code(n.String())
}

// numKey writes a number as the key of a table.
func numKey(n model.Num) string {
	if high, low, wide := halves(n); wide {
		return fmt.Sprintf(`["%d:%d"]`, high, low)
	}
	if n.Negative() {
		return "[" + n.String() + "]"
	}
	return fmt.Sprintf("[0x%02X]", n.Bits())
}

func pair(word uint64) code { return code(fmt.Sprintf("{ 0x%X, 0x%X }", word>>32, uint32(word))) }

// runs lists the shifts and widths of masks, cut at every 16 bits so that doubles can hold each step.
func runs(masks ...uint64) *luaTable {
	t := table("")
	for _, mask := range masks {
		for shift := 48; shift >= 0; shift -= 16 {
			if run := mask & (0xFFFF << shift); run != 0 {
				t.add(number(bits.TrailingZeros64(run))).add(number(bits.OnesCount64(run)))
			}
		}
	}
	return t
}
