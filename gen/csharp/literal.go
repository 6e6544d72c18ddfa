package csharp

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// scalarType returns the smallest C# integer type that holds s.
func scalarType(s model.Scalar) string {
	types := map[int][2]string{8: {"byte", "sbyte"}, 16: {"ushort", "short"}, 32: {"uint", "int"}, 64: {"ulong", "long"}}
	if s.Signed {
		return types[s.Storage().Bits][1]
	}
	return types[s.Storage().Bits][0]
}

func floatType(t *model.Float) string {
	if t.Bits == 32 {
		return "float"
	}
	return "double"
}

// hexLiteral writes a number in whole bytes, at least size of them.
func hexLiteral(n uint64, size int) string {
	digits := fmt.Sprintf("%0*X", 2*size, n)
	return "0x" + strings.Repeat("0", len(digits)%2) + digits
}

// stringLiteral writes text in ASCII, so that no compiler's code page can change it.
func stringLiteral(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '"' || unit == '\\':
			quoted.WriteString(`\` + string(rune(unit)))
		case unit == '\n':
			quoted.WriteString(`\n`)
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&quoted, `\u%04X`, unit)
		default:
			quoted.WriteByte(byte(unit))
		}
	}
	return `"` + quoted.String() + `"`
}

// floatLiteral writes a constant. It keeps neither a NaN's payload nor, on old compilers, the sign of zero.
func floatLiteral(t *model.Float, f float64) string {
	switch {
	case math.IsNaN(f):
		return floatType(t) + ".NaN"
	case math.IsInf(f, 1):
		return floatType(t) + ".PositiveInfinity"
	case math.IsInf(f, -1):
		return floatType(t) + ".NegativeInfinity"
	case t.Bits == 32:
		return strconv.FormatFloat(f, 'g', -1, 32) + "f"
	}
	return strconv.FormatFloat(f, 'g', -1, 64) + "d"
}

func bytesLiteral(data []byte) string {
	if len(data) == 0 {
		return "new byte[0]"
	}
	items := make([]string, len(data))
	for i, b := range data {
		items[i] = hexLiteral(uint64(b), 1)
	}
	return "new byte[] { " + strings.Join(items, ", ") + " }"
}

// enumLiteral writes a value of the enum that C# knows as typeName: a member, or else a cast.
func enumLiteral(typeName string, e *model.Enum, value model.Num) string {
	switch member := e.ByValue(value); {
	case member != nil:
		return typeName + "." + names.Pascal(member.Name)
	case e.Flags && !value.IsZero():
		return fmt.Sprintf("(%s)%s", typeName, hexLiteral(value.Bits(), 1))
	case value.Negative():
		return fmt.Sprintf("(%s)(%s)", typeName, value)
	}
	return fmt.Sprintf("(%s)%s", typeName, value)
}

// enum declares an enum or flags, with its members in Pascal case. flagsAttribute is how the file spells [Flags].
func (p *printer) enum(typeName string, e *model.Enum, flagsAttribute string) {
	p.gap()
	p.doc(e.Doc)
	if e.Flags {
		p.linef("[%s]", flagsAttribute)
	}
	p.open("public enum %s : %s", typeName, scalarType(e.Base))
	for _, m := range e.Members {
		value := m.Value.String()
		if e.Flags {
			value = hexLiteral(m.Value.Bits(), e.Base.Bytes())
		}
		if m.Doc != "" {
			p.gap()
		}
		p.doc(m.Doc)
		p.linef("%s = %s,", names.Pascal(m.Name), value)
		if m.Doc != "" {
			p.gap()
		}
	}
	p.close()
	p.gap()
}

// fieldModifiers returns "public", with `new` if the name hides a member of System.Object.
func fieldModifiers(identifier string) string {
	if names.CSharpHides(identifier) {
		return "public new"
	}
	return "public"
}
