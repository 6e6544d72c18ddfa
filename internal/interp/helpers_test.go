package interp_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func load(t testing.TB, path string) interp.Codec {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return parse(t, string(text))
}

func parse(t testing.TB, text string) interp.Codec {
	t.Helper()
	var diags diag.List
	s := check.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return interp.New(s)
}

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	b, err := interp.ParseHex(text)
	require.NoError(t, err)
	return b
}

func line(packet, value string) string { return fmt.Sprintf(`{"packet":%q,"value":%s}`, packet, value) }

func message(t *testing.T, c interp.Codec, packet, value string) interp.Message {
	t.Helper()
	var diags diag.List
	node := syntax.ParseJSON("line", 1, []byte(line(packet, value)), &diags)
	require.NoError(t, diags.Err())
	m, _ := interp.ReadMessage(c.Schema, node, &diags)
	require.NoError(t, diags.Err())
	return m
}

// where gives an error's kind, path and offset.
func where(t *testing.T, err error) string {
	t.Helper()
	var e *interp.Error
	require.ErrorAs(t, err, &e)
	return fmt.Sprintf("%s %s@%d", e.Kind, e.Path, e.Offset)
}

// wire is a value and its bytes. Decoding alsoRead must give the same value.
type wire struct{ packet, value, hex, alsoRead string }

func requireWires(t *testing.T, c interp.Codec, wires []wire) {
	for _, w := range wires {
		m := message(t, c, w.packet, w.value)
		written, err := c.Encode(m)
		require.NoError(t, err, w)
		assert.Equal(t, unhex(t, w.hex), written, w)
		for _, input := range strings.FieldsFunc(w.hex+"/"+w.alsoRead, func(r rune) bool { return r == '/' }) {
			decoded, err := c.Decode(m.Packet.From, unhex(t, input))
			require.NoError(t, err, input)
			assert.Equal(t, line(w.packet, w.value), string(interp.AppendJSON(nil, decoded)))
		}
		if c.Schema.Datagram {
			continue
		}
		size, err := c.NextSize(m.Packet.From, append(written, 0xBF, 0x06, 0x01))
		require.NoError(t, err, w)
		assert.Equal(t, len(written), size, w)
		for cut := range written {
			if size, err := c.NextSize(m.Packet.From, written[:cut]); err == nil {
				assert.Equal(t, len(written), size, w)
			} else {
				assert.Contains(t, where(t, err), "truncated", w)
			}
		}
	}
}

// assertRefusals decodes inputs, and compares where each fails.
func assertRefusals(t *testing.T, c interp.Codec, from model.Direction, places map[string]string) {
	t.Helper()
	for input, want := range places {
		_, err := c.Decode(from, unhex(t, input))
		if assert.Error(t, err, input) {
			assert.Equal(t, want, where(t, err), input)
		}
	}
}

// decoded returns the JSON of the value in some bytes.
func decoded(t *testing.T, c interp.Codec, from model.Direction, input string) string {
	t.Helper()
	m, err := c.Decode(from, unhex(t, input))
	require.NoError(t, err, input)
	return string(interp.AppendValue(nil, &model.Struct{Record: m.Packet.Record}, m.Value))
}
