package wireshark_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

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
	luatest.Need(t, "tshark")
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	path := luatest.Save(t, "steps.pcap", pcaptest.File{}.Bytes(
		c.Datagram(client, []byte("\x01\x01\x05\x02%s")), c.Datagram(client, []byte("\x01\x00\x00\x09a")), c.Datagram(client, []byte("\x02\x00\x07"))))
	load := "lua_script:" + luatest.Script(t, checked(t, awkwardSchema), gen.Options{Packets: []string{"Step"}})
	args := []string{"-X", load, "-o", "mqtt_pktgen.ports:7000"}

	pdml := luatest.Tshark(t, path, append(args, "-T", "pdml")...)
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
	assert.Equal(t, "1\tStep\n2\tStep (malformed)\n", luatest.Tshark(t, path, append(args, "-Y", filter, "-T", "fields", "-e", "frame.number", "-e", "_ws.col.Info")...))
}

func TestSecretsAreHiddenUnlessAskedFor(t *testing.T) {
	luatest.Need(t, "tshark")
	s := checked(t, `
pktgen: 1
protocol: login
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Login: {from: client, opcode: 1, fields: [user: ascii, password: ascii, pin: {type: u16, max: 9999, secret: true}]}
`)
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	path := luatest.Save(t, "login.pcap", pcaptest.File{}.Bytes(
		c.Datagram(client, []byte("\x01ann\x00hunter2\x00\x10\xE1")), c.Datagram(client, []byte("\x01ann\x00\x00\xA8\xCA"))))
	args := []string{"-X", "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{7000}}), "-V"}

	hidden := luatest.Tshark(t, path, args...)
	assert.Contains(t, hidden, "password: (hidden)")
	assert.Contains(t, hidden, "Login.pin: bad value: the secret does not fit its type")
	assert.NotRegexp(t, "hunter2|4321", hidden)
	assert.Regexp(t, `(?s)password: hunter2.*pin: 4321.*43210 is outside 0 to 9999`, luatest.Tshark(t, path, append(args, "-o", "login.show_secrets:true")...))
}

func TestAPreferenceMayStartWithTheProtocolsName(t *testing.T) {
	luatest.Need(t, "tshark")
	path := luatest.Save(t, "one.pcap", pcaptest.File{}.Bytes(pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000").Datagram(client, []byte{1})))
	for _, protocol := range []string{"game", "show"} {
		s := checked(t, "pktgen: 1\nprotocol: "+protocol+"\ncontext: {game_mode: {type: u8, default: 0}}\n"+
			"frames: {main: [id: {type: u8, role: opcode}]}\npackets: {Hello: {from: client, opcode: 1}}\n")
		assert.Contains(t, luatest.Tshark(t, path, "-X", "lua_script:"+luatest.Script(t, s, gen.Options{Ports: []uint16{7000}})), "Hello")
	}
}

func TestAZlibStreamThatInflatesToNothingIsAFault(t *testing.T) {
	luatest.Need(t, "tshark")
	const schema = "packets: {Map: {from: client, opcode: 1, fields: [{zlib: u8, fields: [x: u8]}]}}"
	shown := shownFor(t, schema, []string{"01 01 789C 0300 00000001", "01 01 789C 010000FFFF 00000001"}, "-V")
	assert.Equal(t, 2, strings.Count(shown, "(Error/Malformed): Map.x: bad value: the zlib stream is damaged"))
}
