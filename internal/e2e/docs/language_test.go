package docs

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

var exampleRow = regexp.MustCompile("(?m)^\\| `(.+)` \\| `(.+)` \\| `(.+)` \\|")

// exampleRows returns the cells of each of the language reference's tables that have this header.
func exampleRows(t *testing.T, header string) (rows [][]string) {
	for _, rest := range strings.Split(strings.ReplaceAll(pages(t)["docs/language.md"], "\r\n", "\n"), header)[1:] {
		table, _, _ := strings.Cut(rest, "\n\n")
		for _, match := range exampleRow.FindAllStringSubmatch(table, -1) {
			rows = append(rows, match[1:])
		}
	}
	require.NotEmpty(t, rows, header)
	return rows
}

// oneField checks a schema whose only packet is the byte 01 and the field.
func oneField(t *testing.T, field, examples string) *model.Schema {
	text := fmt.Sprintf(`{pktgen: 1, protocol: row, frames: {main: [id: {type: u8, role: opcode}]},
  packets: {Row: {from: server, opcode: 1, fields: [field: %s], examples: [%s]}}}`, field, examples)
	var diags diag.List
	s := check.Schema("row.yaml", []byte(text), &diags)
	require.NotNil(t, s, "%s\n%v", text, diags)
	return s
}

func TestFieldsGiveTheBytesShown(t *testing.T) {
	for _, row := range exampleRows(t, "| Field | Value | Bytes |") {
		oneField(t, row[0], fmt.Sprintf("{name: row, value: {field: %s}, bytes: 01 %s}", row[1], row[2]))
	}
}

func TestFieldsAreWrittenBackAsShown(t *testing.T) {
	packet := func(field string) []byte {
		b, err := hex.DecodeString("01" + strings.ReplaceAll(field, " ", ""))
		require.NoError(t, err)
		return b
	}
	for _, row := range exampleRows(t, "| Field | Read | Written back |") {
		codec := interp.Codec{Schema: oneField(t, row[0], "")}
		m, err := codec.Decode(model.FromServer, packet(row[1]))
		require.NoError(t, err, row[0])
		written, err := codec.Encode(m)
		require.NoError(t, err, row[0])
		assert.Equal(t, packet(row[2]), written, row[0])
	}
}
