package interp

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// ParseInt reads a decimal, 0x or 0b number, which may have a sign and underscores.
func ParseInt(text string) (model.Num, error) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	magnitude, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789_") == "":
		decimal := strings.TrimLeft(digits[:len(digits)-1], "0_") + digits[len(digits)-1:]
		return model.Num{}, fmt.Errorf("%s has a leading zero, which some readers take for octal; write %s, or 0x%s for hexadecimal", text, decimal, digits)
	case errors.Is(err, strconv.ErrRange), err == nil && negative && magnitude > 1<<63:
		return model.Num{}, fmt.Errorf("%s does not fit in 64 bits", text)
	case err != nil:
		return model.Num{}, fmt.Errorf("%q is not a whole number%s", text, numberHint(text))
	case negative:
		return model.Signed(int64(-magnitude)), nil
	}
	return model.Uint(magnitude), nil
}

func numberHint(text string) string {
	if latin := strings.Map(diag.Latin, text); latin != text {
		if _, err := ParseInt(latin); err == nil {
			return fmt.Sprintf("; it has a Cyrillic letter: did you mean %q?", latin)
		}
	}
	bare := strings.TrimSuffix(strings.TrimLeft(text, "$#"), "h")
	if _, err := strconv.ParseUint(bare, 16, 64); err == nil {
		return fmt.Sprintf("; did you mean 0x%s?", bare)
	}
	return ""
}

// ParseHex reads bytes in groups of pairs of digits. Spaces, commas, dashes, colons and 0x may stand between groups.
func ParseHex(text string) ([]byte, error) {
	data := []byte{}
	for _, group := range strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",-:", r) }) {
		digits := strings.TrimPrefix(strings.TrimPrefix(group, "0x"), "0X")
		for _, r := range digits {
			switch latin := diag.Latin(r); {
			case unicode.Is(unicode.ASCII_Hex_Digit, r):
			case unicode.Is(unicode.ASCII_Hex_Digit, latin):
				return nil, fmt.Errorf("%q is a Cyrillic letter; write the hex digit %q", string(r), string(latin))
			default:
				return nil, fmt.Errorf("%q is not a hex digit", string(r))
			}
		}
		var err error
		data, err = hex.AppendDecode(data, []byte(digits))
		if err != nil {
			return nil, fmt.Errorf("%.20q has an odd number of hex digits", group)
		}
	}
	return data, nil
}

// ParseBool reads true or false.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, fmt.Errorf("expected true or false, found %q", text)
}

func parseFloat(t *model.Float, text string) (model.FloatValue, error) {
	switch strings.ToLower(text) {
	case "nan", ".nan":
		return t.NaN(), nil
	case "infinity", ".inf":
		return t.Value(math.Inf(1)), nil
	case "-infinity", "-.inf":
		return t.Value(math.Inf(-1)), nil
	}
	if digits, ok := strings.CutPrefix(text, "NaN:"); ok {
		bits, err := strconv.ParseUint(digits, 16, t.Bits)
		if err != nil || !math.IsNaN(t.Float64(model.FloatValue(bits))) {
			return 0, fmt.Errorf("%s is not the bits of an f%d NaN", digits, t.Bits)
		}
		return model.FloatValue(bits), nil
	}
	f, err := strconv.ParseFloat(text, t.Bits)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s is too large for f%d", text, t.Bits)
	}
	if err != nil || math.IsNaN(f) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return t.Value(f), nil
}

// ParseMember reads a number that fits t's type in code, or the name of a member of its enum.
func ParseMember(t *model.Int, text string) (model.Num, error) {
	if t.Enum != nil && text != "" && unicode.IsLetter([]rune(text)[0]) {
		if member := t.Enum.ByName(text); member != nil {
			return member.Value, nil
		}
		return model.Num{}, fmt.Errorf("%s has no member %q%s", t.Enum.Name, text, diag.Hint(text, model.Names(t.Enum.Members)))
	}
	n, err := ParseInt(text)
	if err == nil && !t.Member.Range().Has(n) {
		err = fmt.Errorf("%s does not fit in %s, which holds %s", text, t.Member, t.Member.Range())
	}
	return n, err
}

// ReadContextValue reads a value of a context variable that the schema serves.
func ReadContextValue(v *model.ContextVar, text string) (model.Num, error) {
	value, err := ParseContextValue(v, text)
	if err == nil && !v.Range().Has(value) {
		err = errors.New(unserved(v, value))
	}
	return value, err
}

// ParseContextValue reads any value of a context variable's type.
func ParseContextValue(v *model.ContextVar, text string) (model.Num, error) {
	if v.IsVersion() {
		version, err := model.ParseVersion(text)
		return version.Pack(), err
	}
	if t, ok := v.Type.(*model.Int); ok {
		return ParseMember(t, text)
	}
	b, err := ParseBool(text)
	return model.NumOf(model.BoolValue(b)), err
}
