package capture

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func TestHeadersNameADirection(t *testing.T) {
	for from, headers := range map[model.Direction][]string{ //nolint:exhaustive // an entry has one sender
		model.FromClient: {
			"Client: 192.0.2.1: Unhandled packet 0x73", "Client: 2001:db8::1: Unhandled packet 0x73", "11:01:36:1a:client->server Packet len=2 id=0x73",
			"[05/10 11:01:36] Client -> Server: 0x73, 2 bytes", "client -> proxy: Ping, length = 2", "proxy -> server: Ping, length = 2",
			"from client: 0x73 length=2", "C->S", "Server <- Client", "sent to server", "Client -> Server 0x73 (Ping), len: 0x02",
		},
		model.FromServer: {"server->client Packet len=2", "server -> proxy: Ping", "proxy -> client", "from server:", "S => C (2 bytes)", "Server to Client"},
	} {
		for _, header := range headers {
			pieces, data, err := readAll("Log opened on Monday\n##########\n\n"+header+"\n0000   73 01     s.\n", Auto)
			require.NoError(t, err, header)
			require.Len(t, entries(pieces), 1, header)
			assert.Equal(t, from, pieces[0].From, header)
			assert.Equal(t, []byte{0x73, 1}, data, header)
		}
	}
}

// logStyles print one entry as each program does.
var logStyles = map[string]func(data []byte) string{
	"RunUO": func(data []byte) string {
		return "Client: 192.0.2.1: Unhandled packet 0x00\n" + ruler + dumpStyles["Razor rows"].print(data) + "\n\n"
	},
	"Sphere": func(data []byte) string {
		return fmt.Sprintf("client->server Packet len=%d id=0x00 [2020/05/10 11:01:36]\n%s%s\n", len(data), ruler, dumpStyles["Razor rows"].print(data))
	},
	"POL": func(data []byte) string {
		return fmt.Sprintf("Client -> Server: 0x0, %d bytes\n%s\n", len(data), dumpStyle{"%04x %-48s   %-16s........\n", 1, true}.print(data))
	},
	"uoproxy": func(data []byte) string {
		rows := strings.ReplaceAll(dumpStyle{"  %05x  %-48s  %s\n", 1, true}.print(data), ".", " ")
		return fmt.Sprintf("from client: 0x00 length=%d\n%s", len(data), rows)
	},
	"Infusion": func(data []byte) string {
		return fmt.Sprintf("12:57:12.742 >>>> proxy -> server: RawPacket Name, length = %d\n%s, \n", len(data), strings.ReplaceAll(fmt.Sprintf("% #x", data), " ", ", "))
	},
	"no offsets": func(data []byte) string {
		return "Client -> Server\n" + dumpStyle{"%-48[2]s  |%[3]s|\n", 1, true}.print(data)
	},
	"one line": func(data []byte) string { return fmt.Sprintf("12:00:01 C->S (%d bytes): % X\n", len(data), data) },
	"behind a prefix": func(data []byte) string {
		const prefix = "2024-01-02 03:04:05,678 [net] DEBUG "
		return prefix + "from client:\n" + dumpStyle{prefix + "%04x  %-48s  |%s|\n", 1, true}.print(data)
	},
	"double-spaced": func(data []byte) string {
		return strings.ReplaceAll("Client -> Server\n"+dumpStyles["Wireshark"].print(data), "\n", "\r\n\r\n")
	},
}

func TestEveryLoggersRows(t *testing.T) {
	for name, style := range logStyles {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			first, second := misleading.Draw(t, "first"), misleading.Draw(t, "second")
			checkEntries(t, style(first)+style(second), first, second)
		}))
	}
}

func checkEntries(t require.TestingT, log string, want ...[]byte) {
	pieces, _, err := readAll(log, Auto)
	require.NoError(t, err, log)
	var got [][]byte
	for _, piece := range entries(pieces) {
		got = append(got, piece.Bytes)
	}
	require.Equal(t, want, got, log)
}

func lastEntry(t *testing.T, log string) []byte {
	pieces, _, _ := readAll(log, Log)
	all := entries(pieces)
	require.NotEmpty(t, all, log)
	require.NoError(t, all[len(all)-1].Err, log)
	return all[len(all)-1].Bytes
}

func TestDamageNeverLosesTheNextEntry(t *testing.T) {
	for name, style := range logStyles {
		entry, next := style(bytes.Repeat([]byte{1}, 40)), []byte{0x73, 0x01}
		for cut := range entry {
			for _, damaged := range []string{entry[:cut] + "\n", entry[:cut] + "?" + entry[cut:]} {
				require.Equal(t, next, lastEntry(t, damaged+style(next)), "%s: %s", name, damaged)
			}
		}
	}
}

func TestAMissingRowIsReported(t *testing.T) {
	for _, name := range []string{"RunUO", "Sphere", "POL", "uoproxy"} {
		var log string
		for line := range strings.Lines(logStyles[name](bytes.Repeat([]byte{1}, 40))) {
			if !strings.Contains(line, "0010 ") {
				log += line
			}
		}
		pieces, data, err := readAll(log, Auto)
		require.ErrorAs(t, err, new(diag.Failure), name)
		require.Len(t, pieces, 1, name)
		assert.Equal(t, 24, pieces[0].Unread, name)
		assert.Empty(t, data, name)
	}
}

// FuzzLog checks that an entry is read rightly whatever it holds, and whatever comes before it.
func FuzzLog(f *testing.F) {
	for _, style := range logStyles {
		f.Add(style([]byte("from server, 3 bytes"))[:60], []byte("AB client -> server"))
	}
	f.Fuzz(func(t *testing.T, before string, data []byte) {
		if len(data) == 0 || strings.Contains(before, "\x00") || strings.HasPrefix(before, "\xFF\xFE") || strings.HasPrefix(before, "\xFE\xFF") {
			t.Skip("an empty entry is none, and the rest would be read as UTF-16")
		}
		for name, style := range logStyles {
			require.Equal(t, data, lastEntry(t, before+"\n"+style(data)), name)
		}
	})
}

func BenchmarkLog(b *testing.B) {
	for name, entry := range map[string]string{
		"Razor": "15:04:05.1234: Server -> Client 0x73 (Length: 2)\n" + ruler + "0000   73 01      s.\n\n",
		"mixed": "2024-01-02 10:00:01,123 DEBUG net.py:12 from server: 73 01 22 01 41\n2024-01-02 10:00:01,123 INFO player 12 moved to 1400 1500 after 20 ms\n",
	} {
		b.Run(name, func(b *testing.B) {
			log := strings.Repeat(entry, 1000)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				_, _, err := readAll(log, Auto)
				require.NoError(b, err)
			}
		})
	}
}
