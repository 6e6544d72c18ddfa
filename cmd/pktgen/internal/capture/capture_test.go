package capture

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

const bufferSize = 64 << 10

// readAll leaves out the pauses. Its error is the first, of a piece or of the reader.
func readAll(input string, format Format) (pieces []Piece, all []byte, first error) {
	r := NewReader("f", strings.NewReader(input), format)
	for {
		piece, err := r.Next()
		if errors.Is(err, io.EOF) {
			return pieces, all, first
		}
		if first = cmp.Or(first, err, piece.Err); err != nil {
			return pieces, all, first
		}
		if piece.Kind == Pause {
			continue
		}
		piece.Bytes = bytes.Clone(piece.Bytes)
		if piece.Kind != Doubtful && piece.Kind != Cited {
			all = append(all, piece.Bytes...)
		}
		pieces = append(pieces, piece)
	}
}

// entries joins the runs of one sender between stops.
func entries(pieces []Piece) (joined []Piece) {
	open := false
	for _, p := range pieces {
		switch {
		case p.Kind == Run && open && p.Sender == joined[len(joined)-1].Sender:
			last := &joined[len(joined)-1]
			last.Bytes, last.Err = append(last.Bytes, p.Bytes...), cmp.Or(last.Err, p.Err)
		case p.Kind != Stop:
			joined = append(joined, p)
		}
		open = p.Kind == Run
	}
	return joined
}

func TestHexAsPeoplePasteIt(t *testing.T) {
	for _, input := range []string{
		"bf000bface", "BF 00 0B FA CE\n", "BF-00-0B-FA-CE", "bf:00:0b:fa:ce", "BF 000B FACE", "BF00  0B FA CE",
		"0xBF, 0x00, 0x0B,\r\n0XFA,0xce,", "0xBF0x000x0B0xFA0xCE", "0xBF000BFACE", `"\xbf\x00\x0b\xfa\xce"`,
		"[]byte{0xbf, 0x0, 0xb, 0xfa, 0xce}", "var packet = new byte[] { 0xBF, 0x00, 0x0B, 0xFA, 0xCE };",
		"char peer0_0[] = { /* Packet 4 */\n0xbf, 0x00, /* a\nb */ 0x0b, 0xfa, 0xce };",
		"# заголовок\n\nBF 00 0B # length\nFA CE // subcommand\n", "```hex\nBF000BFACE\n```",
		"\uFEFFBF\u00A000\t0B–FA CE  \n\n", "\xFF\xFEB\x00F\x000\x000\x000\x00B\x00F\x00A\x00C\x00E\x00",
		"\xBF\x00\x0B\xFA\xCE",
		"00000000: bf00 0bfa ce                             .....",
		"0000   bf 00 0b fa ce",
		"0000 bf 00 0b fa ce .....",
		"0030   bf 00 0b fa ce   .....",
		"bf 00 0b fa ce    |.....|", "bf 00 0b  ...\nfa ce  ..", "What is this?\n```\nbf000b\n```\nAnd then:\n```\nface\n```\nThanks",
		"BF 00 0B # from client, 3 bytes\nFA CE", "# client -> server\nBF 00 0B FA CE", "Frame 4 has:\n0000  bf 00 0b fa ce",
		"=====\nFollow: tcp,raw\nNode 0: 127.0.0.1:1\nbf000b\n\tface\n=====",
		"\t0x0000:  bf00 0bfa ce",
		"00000000: bf00 0bfa ce                             edit.",
	} {
		_, got, err := readAll(input, Auto)
		assert.NoError(t, err, "%q", input)
		assert.Equal(t, "bf000bface", hex.EncodeToString(got), "%q", input)
	}
}

func TestLookAlikes(t *testing.T) {
	for input, want := range map[string]string{
		"0000 01 02":      "00000102",
		"00000001  05":    "0000000105",
		"0010  05 06":     "00100506",
		"00:00:01":        "000001",
		"0000  41 42 AB":  "4142ab",
		"0000  41 42  AB": "4142",
		"s\x00":           "7300",
		"s\x00s\x00":      "73007300",
		"\xB3\xCE":        "b3ce",
		"":                "",
		"00000000  00 00  |..|\n*\n00000006  01  |.|\n00000007\n": "00000000000001",
	} {
		_, got, err := readAll(input, Auto)
		assert.NoError(t, err, "%q", input)
		assert.Equal(t, want, hex.EncodeToString(got), "%q", input)
	}
}

// dumpStyle prints bytes as a tool does.
type dumpStyle struct {
	row   string // takes the offset, the hex and the text
	group int    // bytes that stand together
	split bool   // a wider gap after eight bytes
}

var dumpStyles = map[string]dumpStyle{
	"xxd":            {"%08x: %-39s  %s\n", 2, false},
	"xxd -g1":        {"%08x: %-47s  %s\n", 1, false},
	"xxd -g4":        {"%08x: %-35s  %s\n", 4, false},
	"hexdump -C":     {"%08x  %-48s  |%s|\n", 1, true},
	"od -Ax -tx1z":   {"%06x %-47s  >%s<\n", 1, false},
	"Wireshark":      {"%04x   %-47s   %s\n", 1, false},
	"tshark -x":      {"%04x  %-47s   %s\n", 1, false},
	"no text":        {"%04x   %s%.0s\n", 1, true},
	"Follow Stream":  {"    %08X  %-48s   %s\n", 1, true},
	"ClassicUO rows": {"%08X  %-48s  %s\n", 1, true},
	"Razor rows":     {"%04X   %-49s  %s\n", 1, true},
}

func (s dumpStyle) print(data []byte) string {
	var out strings.Builder
	for offset := 0; offset < len(data); offset += 16 {
		var digits, text strings.Builder
		for i, c := range data[offset:min(offset+16, len(data))] {
			if i > 0 && i%s.group == 0 {
				digits.WriteString(" ")
			}
			if i == 8 && s.split {
				digits.WriteString(" ")
			}
			fmt.Fprintf(&digits, "%02x", c)
			if c < ' ' || c > '~' {
				c = '.'
			}
			text.WriteByte(c)
		}
		fmt.Fprintf(&out, s.row, offset, digits.String(), text.String())
	}
	return out.String()
}

// misleading is bytes whose text column looks like hex, gaps, bars and comments.
var misleading = rapid.SliceOfN(rapid.SampledFrom([]byte("  00aAbF|<#.-\x00\xFF")), 1, 40)

func TestDumps(t *testing.T) {
	for name, style := range dumpStyles {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			data := misleading.Draw(t, "data")
			_, got, err := readAll(style.print(data), Auto)
			require.NoError(t, err)
			require.Equal(t, data, got, style.print(data))
		}))
	}
}

const ruler = "        0  1  2  3  4  5  6  7   8  9  A  B  C  D  E  F\n       -- -- -- -- -- -- -- --  -- -- -- -- -- -- -- --\n"

func TestLogs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := misleading.Draw(t, "data")
		classic := fmt.Sprintf("          Ticks: 17 | Client -> Server |  ID: 80   Length: 62\n          [ACCOUNT CREDENTIALS HIDDEN]\n\n\n"+
			"          Ticks: 25 | Server -> Client |  ID: %02X   Length: %d\n%s%s\n\n", data[0], len(data), ruler, dumpStyles["ClassicUO rows"].print(data))
		pieces, _, err := readAll(classic, Auto)
		require.NoError(t, err)
		assert.Equal(t, []Piece{
			{Kind: Hidden, Line: 1, Sender: Sender{From: model.FromClient}}, {Kind: Entry, Bytes: data, Line: 5, Sender: Sender{From: model.FromServer}},
		}, pieces)

		razor := fmt.Sprintf("\n\n>>>>>>>>>> Logging started 1/2/2024 3:04:05 PM <<<<<<<<<<\n\n"+
			"15:04:05.1234: Razor -> Server [BLOCKED] 0x%02X (Length: %d)\n%s%s\n\nA message\n", data[0], len(data), ruler, dumpStyles["Razor rows"].print(data))
		pieces, _, err = readAll(strings.ReplaceAll(razor, "\n", "\r\n"), Auto)
		require.NoError(t, err)
		assert.Equal(t, []Piece{{Kind: Entry, Bytes: data, Line: 5, Sender: Sender{From: model.FromClient, Blocked: true}}}, pieces)
	})
}

func TestFollowStreamHasTwoSides(t *testing.T) {
	pieces, _, err := readAll("00000000  73 01     s.\n    00000000  73 01     s.\n00000002  73 02     s.\n", Auto)
	require.NoError(t, err)
	client, server := Sender{From: model.FromClient, Indented: true}, Sender{From: model.FromServer, Indented: true}
	assert.Equal(t, []Piece{
		{Bytes: []byte{0x73, 1}, Line: 1, Sender: client}, {Bytes: []byte{0x73, 1}, Line: 2, Sender: server}, {Bytes: []byte{0x73, 2}, Line: 3, Sender: client},
	}, pieces)
}

func TestErrors(t *testing.T) {
	const header = "00:00:00.0000: Server -> Client 0x22 (Length: 3)\n"
	for input, want := range map[string]string{
		"BF 00\nFАCE":                           `f:2:2: "А" is a Cyrillic letter; write the Latin "A"`,
		"0хBF":                                  `f:1:2: "х" is a Cyrillic letter; write the Latin "x"`,
		"BF F\xC0CE":                            `f:1:5: byte 0xC0 is neither hex nor UTF-8; retype it if it is a Cyrillic letter, or use --input raw for a binary file`,
		"B\x00F\x00":                            "f:1:1: " + plaintext.HasNUL + ", or use --input raw for a binary file",
		"\x00B\x00F":                            "f:1:1: " + plaintext.HasNUL + ", or use --input raw for a binary file",
		"BF O0":                                 `f:1:4: "O" is a letter; did you mean the digit "0"?`,
		"BF 0G":                                 `f:1:5: "G" is not a hex digit`,
		"191, 0, 11":                            `f:1:1: an odd number of hex digits; a byte takes two, and decimal numbers need brackets`,
		"BF 0 B":                                `f:1:4: an odd number of hex digits; a byte takes two, and decimal numbers need brackets`,
		"0x BF":                                 `f:1:1: "0x" has no digits after it`,
		"BF /* 00\n0B":                          `f:3:1: a comment that starts with "/*" is never closed`,
		"0000  01 02\n0010  03":                 `f:2:1: this row has offset 10, but the rows above end at 2; is one missing or cut short?`,
		"0000  01 02\n03 04":                    `f:2:1: expected a row of a dump, which starts with an offset; for plain hex use --input hex`,
		"0000  01 0G 03   ...":                  `f:1:11: "G" is not a hex digit`,
		"0000  01 2 03":                         `f:1:10: expected a byte as two hex digits`,
		"0000  01\n*\n7FFFFFFF":                 `f:3:1: the "*" above must stand for whole rows, of 16 MiB at most`,
		header:                                  `f:2:1: the entry on line 1 stops after 0 of its 3 bytes`,
		header + "0000   22 01         \".":     `f:3:1: the entry on line 1 stops after 2 of its 3 bytes`,
		header + "0000   22 0G 03":              `f:2:12: "G" is not a hex digit`,
		"some words":                            `f:1:1: "s" is not a hex digit`,
		"73 01\nsome words\n73 02":              `f:2:1: "s" is not a hex digit`,
		header + "0000   22 01 02 03":           `f:2:1: the entry on line 1 has more than its 3 bytes`,
		header + "0000   22 01 02\n0010   03":   `f:3:1: these bytes belong to no entry; the entry above is longer than its Length, or a header is missing`,
		strings.Repeat("00", bufferSize) + "zz": fmt.Sprintf(`f:1:%d: "z" is not a hex digit`, 2*bufferSize+1),
	} {
		_, _, err := readAll(input, Auto)
		var failure diag.Failure
		if assert.ErrorAs(t, err, &failure, want) {
			assert.Equal(t, want, failure[0].String())
		}
	}
}

func TestALineMayBeLongerThanTheBuffer(t *testing.T) {
	for _, unit := range []string{"a1", "a1 ", "0xa1, ", "0xa1", `\xa1`, "a1\u00A0", "a1/*я*/"} {
		for shift := range len(unit) + 1 {
			_, got, err := readAll(strings.Repeat(" ", shift)+strings.Repeat(unit, bufferSize), Auto)
			require.NoError(t, err, unit)
			require.True(t, bytes.Equal(bytes.Repeat([]byte{0xA1}, bufferSize), got), unit)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add("0xBF, 00-0b /* a */ # b\n")
	f.Add("00000000  00 41  |.A|\n*\n00000006  01  |.|\n00000007\n")
	f.Add("Ticks: 1 | Server -> Client |  ID: 22   Length: 3\n" + ruler + "00000000  22 01 41    \".A\n")
	f.Fuzz(func(t *testing.T, input string) {
		for _, format := range []Format{Auto, Hex, Lines, Dump, Log} {
			if _, _, err := readAll(input, format); err != nil {
				require.ErrorAs(t, err, new(diag.Failure))
				require.NotEmpty(t, err.Error())
			}
		}
		for name, style := range dumpStyles {
			_, got, err := readAll(style.print([]byte(input)), Auto)
			require.NoError(t, err, name)
			require.Equal(t, input, string(got), name)
		}
	})
}
