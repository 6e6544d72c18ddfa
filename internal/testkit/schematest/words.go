package schematest

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/names"
)

const goWords = `break case chan const continue default defer else fallthrough for func go goto if import interface map
package range return select struct switch type var any append bool byte cap clear copy error false float32 float64 init
int int8 int32 int64 iota len main make max min new nil panic rune string true uint uint8 uint16 uint32 uint64
binary bytes errors fmt io math slices sort strconv strings testing utf8 utf16 zlib`

const csharpWords = `abstract as async await base catch char checked class decimal delegate do double dynamic enum event
explicit extern file finally fixed float foreach get global implicit in internal is lock long nameof namespace null
object operator out override params partial private protected public readonly record ref required sbyte scoped sealed
set short sizeof stackalloc static this throw try typeof ulong unchecked unsafe ushort using value virtual void
volatile when where while yield`

const localWords = `b buf c codec context count d data dst e end err i index item items j k key m n ns off offset ok p
packet pos r reader rest result s size span src start state t v w word writer x`

const libraryWords = `Action Array Attribute BitConverter Buffer Byte Clone Console Convert Dictionary Direction Encoding
Enum Equals Error Exception Finalize Flags GetHashCode GetType Header Int32 Item Key KeyAttribute Kind Layer Length
List Map Math MemberwiseClone Message MessagePack MessagePackObject Mobile NetState Network Nullable Object Read Reader
ReferenceEquals Reset Send Serial Server Single Size Stream String System Text Timer ToString Type Union Value
Version Write Writer`

const languageWords = `and cases doc fields frame from into length list not opcode or pad role split then to until yes no`

const plainWords = `hue serial graphic x1 x_2 playerId HTTPRequest AUTO_OPEN max_hp a_b_c url hasName color2D ID
password format logValue имя Цвет размерОкна ПОЛНЫЙ_РАЗМЕР ёж`

var awkwardNames = strings.Fields(strings.Join([]string{goWords, csharpWords, localWords, libraryWords, languageWords, plainWords}, " "))

// awkwardDocs would end a comment or a literal, or become markup or a directive, if a target copied them.
var awkwardDocs = []string{
	"A plain sentence.", "ends */ a comment /* early", "a < b && c > d", "</summary> <see cref=\"x\"/> &amp; ]]>",
	`"double" 'single' ` + "`back`", `C:\new\table \u000A \`, "two\nlines", "a gap\n\n  then an indent\n", "carriage\rreturn",
	"next\u0085line\u2028and\u2029paragraph", "Цвет текста, ёж и «кавычки»", "go:build ignore", "+build ignore", "line other.go:1",
	"#endif", "100%d {0} $x @y", "| cell | *star* _low_ [link](x) # head", "a\ttab", "emoji 🙂", "mid\uFEFFmark", "/ slash",
}

// nameSet is the names of one scope, by what they become in code.
type nameSet map[string]bool

func (s nameSet) has(name string) bool { return s[strings.ToLower(names.Pascal(name))] }

func (s nameSet) add(name string) { s[strings.ToLower(names.Pascal(name))] = true }

// name adds a name to a scope.
func (g *generator) name(scope nameSet) string {
	for tries := 0; ; tries++ {
		name := pick(g, g.names)
		if tries > 20 {
			name += strconv.Itoa(tries)
		}
		if !scope.has(name) && !laterWords.MatchString(name) {
			scope.add(name)
			return name
		}
	}
}

// typeName adds a name to those that enums, flags, structs and packets share.
func (g *generator) typeName() string {
	for {
		name := g.name(g.types)
		if !builtinType.MatchString(name) {
			return g.qualifier + name
		}
	}
}

// laterWords mean something only if the schema has no such name of its own, and the generator wants that meaning.
var laterWords = regexp.MustCompile(`^(varint|timestamp|guid|body|u40|u48|u56|i24)$`)

var builtinType = regexp.MustCompile(`^([uif]\d+|bool|bytes|string|pad|version|null|ascii|cp125[12]|utf8|utf16[bl]e)$`)

// nameable reports whether a condition or a value can hold the name bare.
func nameable(name string) bool {
	switch name {
	case "and", "or", "not", "true", "false", "null", "else":
		return false
	}
	return true
}

func (g *generator) prose() string {
	text := pick(g, awkwardDocs)
	if g.oneIn(3) {
		text += " " + pick(g, awkwardDocs)
	}
	return text
}

// documented sometimes adds a doc to a mapping.
func (g *generator) documented(n *node) *node {
	if g.oneIn(5) {
		n.set("doc", word(strconv.Quote(g.prose())))
	}
	return n
}
