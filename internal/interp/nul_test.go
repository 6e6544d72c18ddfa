package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/model"
)

const nulSchema = `
pktgen: 1
protocol: nuls
frames: {main: {fields: [id: {type: u8, role: opcode}, length: {type: u8, role: length, of: body}]}}
types: {Name: {type: ascii, count: u8}}
structs:
  Own: {fields: [text: Name]}
  Shared: {fields: [text: Name]}
  Outer: {fields: [inner: {list: Shared, count: 1}]}
  InBits: {fields: [text: Name]}
packets:
  Tried: {from: server, opcode: 1, fields: [x: %s]}
  Inner: {from: server, opcode: 2, fields: [text: Name]}
  Loose: {from: server, opcode: 3, lenient: true, fields: [name: Name, nested: Inner]}
  Partly: {from: server, opcode: 4, fields: [own: Own, outer: {type: Outer, lenient: true}]}
  Packed: {from: server, opcode: 5, lenient: true, fields: [{bits: msb, fields: [in: InBits]}]}
`

func TestTextHoldsANulWhereThatCannotEndIt(t *testing.T) {
	for _, test := range []struct{ field, value, wire string }{
		{"Name", `"a\u0000"`, "03 02 6100"},
		{"{type: utf16be, count: u8}", `"\u0000a"`, "05 02 00000061"},
		{"{type: cp1251, until: end}", `"\u0000\u0000"`, "02 0000"},
		{"{type: utf8, until: {u8: 10}}", `"a\u0000b"`, "04 610062 0A"},
		{"{type: ascii, until: {u16: 0}}", `"a\u0000b"`, "05 610062 0000"},
		{"Own", `{"text":"\u0000"}`, "02 01 00"},
		{"Inner", `{"text":"\u0000"}`, "04 0202 01 00"},
	} {
		requireWires(t, parse(t, fmt.Sprintf(nulSchema, test.field)), []wire{{"Tried", `{"x":` + test.value + `}`, "01" + test.wire, ""}})
	}
}

func TestTextHoldsNoNulWhereSomeReaderWouldStop(t *testing.T) {
	const text, record = `"a\u0000b"`, `{"text":"a\u0000b"}`
	for field, value := range map[string]string{
		"ascii": text, "{type: ascii, until: {u8: 0}}": text, "{type: ascii, count: 3}": text,
		"{type: ascii, count: u8, nul: true}": text, "{type: ascii, until: end, nul: true}": text,
		"{type: Name, lenient: true}": text, "{list: Name, count: 1, lenient: true}": "[" + text + "]",
		"Shared": record, "InBits": record,
	} {
		c := parse(t, fmt.Sprintf(nulSchema, field))
		_, err := c.Encode(message(t, c, "Tried", `{"x":`+value+`}`))
		assert.ErrorContains(t, err, "the text holds a NUL", field)
	}
	assertRefusals(t, parse(t, fmt.Sprintf(nulSchema, "Shared")), model.FromServer, map[string]string{"01 02 01 00": "bad value x.text@2"})
}
