package cs

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// ScalarType returns the smallest C# integer type that holds s.
func ScalarType(s model.Scalar) string {
	types := map[int][2]string{8: {"byte", "sbyte"}, 16: {"ushort", "short"}, 32: {"uint", "int"}, 64: {"ulong", "long"}}
	if s.Signed {
		return types[s.Storage().Bits][1]
	}
	return types[s.Storage().Bits][0]
}

func FloatType(t *model.Float) string {
	if t.Bits == 32 {
		return "float"
	}
	return "double"
}

// Hex writes a number in whole bytes, at least size of them.
func Hex(n uint64, size int) string {
	digits := fmt.Sprintf("%0*X", 2*size, n)
	return "0x" + strings.Repeat("0", len(digits)%2) + digits
}

// String writes text in ASCII, so that no compiler's code page can change it.
func String(text string) string {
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

// Float writes a constant. It keeps neither a NaN's payload nor, on old compilers, the sign of zero.
func Float(t *model.Float, f float64) string {
	switch {
	case math.IsNaN(f):
		return FloatType(t) + ".NaN"
	case math.IsInf(f, 1):
		return FloatType(t) + ".PositiveInfinity"
	case math.IsInf(f, -1):
		return FloatType(t) + ".NegativeInfinity"
	case t.Bits == 32:
		return strconv.FormatFloat(f, 'g', -1, 32) + "f"
	}
	return safeDigits(f) + "d"
}

// safeDigits returns the fewest digits for a double, unless those lie almost halfway to the next, as 0.000649 does.
// Mono's compiler may round such a number the wrong way.
func safeDigits(f float64) string {
	const precision, nearlyHalf, allDigits = 128, 0.49, 17
	shortest := strconv.FormatFloat(f, 'g', -1, 64)
	decimal, _ := new(big.Float).SetPrec(precision).SetString(shortest)
	off, _ := decimal.Sub(decimal, big.NewFloat(f)).Float64()
	if gap := f - math.Nextafter(f, 0); math.Abs(off) > nearlyHalf*math.Abs(gap) {
		return strconv.FormatFloat(f, 'g', allDigits, 64)
	}
	return shortest
}

func Bytes(data []byte) string {
	if len(data) == 0 {
		return "new byte[0]"
	}
	items := make([]string, len(data))
	for i, b := range data {
		items[i] = Hex(uint64(b), 1)
	}
	return "new byte[] { " + strings.Join(items, ", ") + " }"
}

// EnumValue writes a value of the enum that C# knows as typeName: a member, or else a cast.
func EnumValue(typeName string, e *model.Enum, value model.Num) string {
	switch member := e.ByValue(value); {
	case member != nil:
		return typeName + "." + names.Pascal(member.Name)
	case e.Flags && !value.IsZero():
		return fmt.Sprintf("(%s)%s", typeName, Hex(value.Bits(), 1))
	case value.Negative():
		return fmt.Sprintf("(%s)(%s)", typeName, value)
	}
	return fmt.Sprintf("(%s)%s", typeName, value)
}

// Enum declares an enum or flags, with its members in Pascal case.
func (p *Printer) Enum(typeName string, e *model.Enum) {
	p.Gap()
	p.Doc(e.Doc)
	if e.Flags {
		p.Line("[global::System.Flags]")
	}
	p.Open("public enum %s : %s", typeName, ScalarType(e.Base))
	for _, m := range e.Members {
		value := m.Value.String()
		if e.Flags {
			value = Hex(m.Value.Bits(), e.Base.Bits/8)
		}
		if m.Doc != "" {
			p.Gap()
		}
		p.Doc(m.Doc)
		p.Linef("%s = %s,", names.Pascal(m.Name), value)
		if m.Doc != "" {
			p.Gap()
		}
	}
	p.Close()
	p.Gap()
}

// FieldModifiers returns "public", with `new` if the name hides a member of System.Object.
func FieldModifiers(identifier string) string {
	if names.CSharpHides(identifier) {
		return "public new"
	}
	return "public"
}

func (p *Printer) Field(typeName, name string, doc ...string) {
	documented := len(docLines(strings.Join(doc, ""))) > 0
	if documented {
		p.Gap()
	}
	p.Doc(doc...)
	p.Linef("%s %s %s;", FieldModifiers(name), typeName, name)
	if documented {
		p.Gap()
	}
}
