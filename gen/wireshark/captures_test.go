package wireshark_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/capture/litenet"
	"github.com/pktgen/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/capture/uo"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

// agree checks that tshark shows what decode finds in a whole capture, and returns how many packets that is.
func agree(t *testing.T, s *model.Schema, path string, args ...string) int {
	e, codec, noLoss := newExpected(s.Name), interp.New(s), func(r traffic.Report) { require.Equal(t, traffic.Remark, r.Weight, r.Err) }
	d := traffic.Decoder{Codec: codec, Format: capture.Pcap, Protocol: uo.For(codec, nil), Transport: litenet.ForSchema(codec, nil), Report: noLoss}
	d.Emit = func(p *traffic.Packet) {
		require.NoError(t, p.Err)
		e.add(p.Message)
	}
	if s.Encoding == model.MessagePack {
		d.Transport = litenet.Transport(0)
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, d.Run(bytes.NewReader(file)))
	together := fields{}
	for _, frame := range frames(t, path, append(args, "-o", s.Name+".show_secrets:true")...) {
		together.merge(frame)
	}
	e.check(t, together, path)
	return len(e.packets)
}

func TestRealCaptures(t *testing.T) {
	need(t, "tshark")
	for _, c := range []struct {
		file, schema, decodeAs string
		packets                int
	}{
		{"servuo-5.0.9.1", "uo", "tcp.port==25930", 114},
		{"servuo-7.0.61", "uo", "tcp.port==25930", 778},
		{"sphere-7.0.61", "uo", "tcp.port==25940", 2923},
		{"deathroom", "deathroom", "udp.port==39050", 464},
	} {
		t.Run(c.file, func(t *testing.T) {
			// With -2 every frame is dissected again, as when someone clicks on it.
			args := []string{"-X", "lua_script:../../generated/wireshark/" + c.schema + ".lua", "-d", c.decodeAs + "," + c.schema, "-2"}
			assert.Equal(t, c.packets, agree(t, builtIn(t, c.schema), "../../testdata/captures/"+c.file+".pcap.gz", args...))
		})
	}
}

func TestASessionInSmallSegmentsOnTwoPorts(t *testing.T) {
	need(t, "tshark")
	padded := func(start string, size int) []byte { return append([]byte(start), make([]byte, size-len(start))...) }
	var sent []pcaptest.Frame
	for i, size := range []int{3, 7, 100} {
		c := pcaptest.Between(fmt.Sprint("10.0.0.1:", 50000+i), "10.0.0.2:2593")
		send := func(from model.Direction, b ...[]byte) {
			for part := range slices.Chunk(slices.Concat(b...), size) {
				sent = append(sent, c.Segment(from, part))
			}
		}
		sent = append(sent, c.Handshake(1)...)
		send(client, []byte("\x7F\x00\x00\x01"), padded("\x80ann", 62))
		send(server, []byte("\x8C\x0A\x00\x00\x02\x7A\x22key!"))
		c = pcaptest.Between(fmt.Sprint("10.0.0.1:", 51000+i), "10.0.0.2:31266")
		sent = append(sent, c.Handshake(1)...)
		send(client, []byte("key!"), padded("\x91key!ann", 65))
		send(server, huffman.Encode(nil, []byte("\xBA\x01\x00\x01\x00\x02")), huffman.Encode(nil, []byte("\x73\x01")))
		send(client, []byte("\xBD\x00\x0B7.0.9.0\x00"))
		send(server, huffman.Encode(nil, []byte("\xBA\x01\x00\x01\x00\x02\x00\x00\x00\x09")))
	}
	path, args := save(t, "session.pcap", pcaptest.File{}.Bytes(sent...)), []string{"-X", "lua_script:../../generated/wireshark/uo.lua"}
	assert.Equal(t, 21, agree(t, builtIn(t, "uo"), path, args...))
	assert.Equal(t, 21, agree(t, builtIn(t, "uo"), path, append(args, "-2")...))

	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:2593")
	sent = append(c.Handshake(1), c.Segment(client, append([]byte("seed"), bytes.Repeat([]byte{0xC5, 0x37}, 31)...)), c.Segment(server, []byte("noise")))
	assert.Equal(t, 2, strings.Count(tshark(t, save(t, "encrypted.pcap", pcaptest.File{}.Bytes(sent...)), args...), "looks encrypted"))
}

// The protocol has the name of one of Wireshark's own, and docs that would be code if they were pasted.
const awkwardSchema = `
pktgen: 1
protocol: mqtt
enums:
  Mode: {type: u8, values: {walk: 0, run: 1}}
flags:
  Marks: {type: u8, values: {red: 1, green: 2, blue: 4}}
frames:
  main: [id: {type: u8, role: opcode}]
packets:
  Step:
    doc: "]] \" \\ %s %n\nos.exit(3) --[["
    from: client
    opcode: 1
    fields: [mode: Mode, marks: Marks, имя: {type: utf8, count: u8}]
  Stop: {from: client, opcode: 2, fields: [at: u16]}
`

func TestTreeRangesNamesAndFilters(t *testing.T) {
	need(t, "tshark")
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	path := save(t, "steps.pcap", pcaptest.File{}.Bytes(
		c.Datagram(client, []byte("\x01\x01\x05\x02%s")), c.Datagram(client, []byte("\x01\x00\x00\x09a")), c.Datagram(client, []byte("\x02\x00\x07"))))
	load := "lua_script:" + script(t, checked(t, awkwardSchema), gen.Options{Packets: []string{"Step"}})
	args := []string{"-X", load, "-o", "mqtt_pktgen.ports:7000"}

	pdml := tshark(t, path, append(args, "-T", "pdml")...)
	for _, want := range []string{ // the payload starts at 32
		`name="mqtt.Step.mode" showname="mode: run (1)" size="1" pos="33"`,
		`name="mqtt.Step.marks" showname="marks: 0x05 (red, blue)" size="1" pos="34"`,
		`name="mqtt.Step.imya" showname="имя: %s" size="2" pos="36"`,
		`show="Step.имя: truncated: needs 9 bytes, with 1 left"`,
		`name="mqtt.packet" showname="Packet: Stop"`,
	} {
		assert.Contains(t, pdml, want)
	}
	assert.NotContains(t, pdml, "at: ", "--packets leaves out the fields of the others")

	filter := `mqtt.Step && mqtt.Step.mode == "run" && mqtt.Step.marks.blue == 1 && mqtt.Step.marks.green == 0 || mqtt.malformed && _ws.malformed`
	assert.Equal(t, "1\tStep\n2\tStep (malformed)\n", tshark(t, path, append(args, "-Y", filter, "-T", "fields", "-e", "frame.number", "-e", "_ws.col.Info")...))
}

func TestAnImporterReadsTheWholeSession(t *testing.T) {
	need(t, "tshark")
	s := checked(t, "pktgen: 1\nprotocol: shard\nimport: [uo]\npackets:\n  Gold: {from: server, frame: uo.extended, opcode: 0x7001, fields: [amount: u8]}\n")
	load := "lua_script:" + script(t, s, gen.Options{Ports: []uint16{25930}})
	assert.Equal(t, 778, agree(t, s.WithImports, "../../testdata/captures/servuo-7.0.61.pcap.gz", "-X", load))
}

func TestSecretsAreHiddenUnlessAskedFor(t *testing.T) {
	need(t, "tshark")
	s := checked(t, `
pktgen: 1
protocol: login
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Login: {from: client, opcode: 1, fields: [user: ascii, password: ascii, pin: {type: u16, max: 9999, secret: true}]}
`)
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	path := save(t, "login.pcap", pcaptest.File{}.Bytes(
		c.Datagram(client, []byte("\x01ann\x00hunter2\x00\x10\xE1")), c.Datagram(client, []byte("\x01ann\x00\x00\xA8\xCA"))))
	args := []string{"-X", "lua_script:" + script(t, s, gen.Options{Ports: []uint16{7000}}), "-V"}

	hidden := tshark(t, path, args...)
	assert.Contains(t, hidden, "password: (hidden)")
	assert.Contains(t, hidden, "Login.pin: bad value: the secret does not fit its type")
	assert.NotRegexp(t, "hunter2|4321", hidden)
	assert.Regexp(t, `(?s)password: hunter2.*pin: 4321.*43210 is outside 0 to 9999`, tshark(t, path, append(args, "-o", "login.show_secrets:true")...))
}

func TestAPreferenceMayStartWithTheProtocolsName(t *testing.T) {
	need(t, "tshark")
	path := save(t, "one.pcap", pcaptest.File{}.Bytes(pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000").Datagram(client, []byte{1})))
	for _, protocol := range []string{"game", "show"} {
		s := checked(t, "pktgen: 1\nprotocol: "+protocol+"\ncontext: {game_mode: {type: u8, default: 0}}\n"+
			"frames: {main: [id: {type: u8, role: opcode}]}\npackets: {Hello: {from: client, opcode: 1}}\n")
		assert.Contains(t, tshark(t, path, "-X", "lua_script:"+script(t, s, gen.Options{Ports: []uint16{7000}})), "Hello")
	}
}
