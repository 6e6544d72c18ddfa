package wire

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

//go:noinline
func readJSONInt[T anyInteger](v *T, r *jsonReader) {
	parseInteger(v, r, r.scalar("a number"), "a whole number")
}

// parseInteger takes decimal, 0x and 0b. It refuses a leading zero, which some readers take for octal.
func parseInteger[T anyInteger](v *T, r *jsonReader, text, want string) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	size, err := strconv.ParseUint(digits, 0, 64)
	if errors.Is(err, strconv.ErrSyntax) || len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789_") == "" {
		r.failf("%q is not %s", text, want)
	}
	negative = negative && size != 0
	if negative {
		size = -size
	}
	*v = T(size)
	if err != nil || uint64(*v) != size || *v < 0 != negative {
		r.failf("%s does not fit in %T", text, *v)
	}
}

// readJSONEnum reads a member's name, or any number.
func readJSONEnum[T anyInteger](v *T, r *jsonReader, members []namedNumber[T]) {
	const want = "a member's name or a number"
	text := r.scalar(want)
	for _, member := range members {
		if member.name == text {
			*v = member.value
			return
		}
	}
	parseInteger(v, r, text, want)
}

// readJSONFlags reads a list of names and numbers, or one of them alone.
func readJSONFlags[T anyInteger](v *T, r *jsonReader, members []namedNumber[T]) {
	if r.next != json.Delim('[') {
		readJSONEnum(v, r, members)
		return
	}
	*v = 0
	r.each('[', ']', "a list", func() {
		var flag T
		readJSONEnum(&flag, r, members)
		*v |= flag
	})
}

func readJSONBool(v *bool, r *jsonReader) {
	text := r.scalar("true or false")
	*v = strings.EqualFold(text, "true")
	if !*v && !strings.EqualFold(text, "false") {
		r.failf("expected true or false, found %q", text)
	}
}

func readJSONFloat32(v *float32, r *jsonReader) {
	number, nan := r.float(32, plainNaN32)
	*v = float32(number)
	if nan != 0 {
		*v = math.Float32frombits(uint32(nan))
	}
}

func readJSONFloat64(v *float64, r *jsonReader) {
	number, nan := r.float(64, plainNaN64)
	*v = number
	if nan != 0 {
		*v = math.Float64frombits(nan)
	}
}

// float reads either a number or the bits of a NaN, which a conversion might change.
func (r *jsonReader) float(width int, plainNaN uint64) (number float64, nan uint64) {
	text := r.scalar("a number")
	if digits, ok := strings.CutPrefix(text, "NaN:"); ok {
		nan, err := strconv.ParseUint(digits, 16, width)
		number = math.Float64frombits(nan)
		if width == 32 {
			number = float64(math.Float32frombits(uint32(nan)))
		}
		if err != nil || !math.IsNaN(number) {
			r.failf("%s is not the bits of an f%d NaN", digits, width)
		}
		return 0, nan
	}
	number, err := strconv.ParseFloat(text, width)
	switch {
	case errors.Is(err, strconv.ErrRange):
		r.failf("%s is too large for f%d", text, width)
	case err != nil:
		r.failf("%q is not a number", text)
	case math.IsNaN(number):
		return 0, plainNaN
	}
	return number, 0
}

//go:noinline
func readJSONString(v *string, r *jsonReader) { *v = r.scalar("text") }

// readJSONBytes reads hex. Spaces, commas, dashes, colons and 0x may stand between groups of digits.
func readJSONBytes(v *[]byte, r *jsonReader) {
	*v = []byte{}
	isGap := func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",-:", c) }
	for _, group := range strings.FieldsFunc(r.scalar("bytes in hex"), isGap) {
		data, err := hex.AppendDecode(*v, []byte(strings.TrimPrefix(strings.ToLower(group), "0x")))
		if err != nil {
			r.failf("%.20q is not pairs of hex digits", group)
		}
		*v = data
	}
}
