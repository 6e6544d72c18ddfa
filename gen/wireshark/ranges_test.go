package wireshark_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

func TestAPreferenceKeepsToItsRange(t *testing.T) {
	luatest.Need(t, "tshark")
	s := checked(t, `
pktgen: 1
protocol: ranged
context:
  proto: {type: u8, default: 1, min: 1, max: 2}
  client: {type: version, default: 7.0, min: 6.0}
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Move: {from: client, opcode: 1, fields: [{if: proto >= 2 or client < 7.0, then: [other: u8], else: [usual: u8]}]}
`)
	path := luatest.Save(t, "move.pcap", pcaptest.File{}.Bytes(pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000").Datagram(client, []byte{1, 5})))
	load := "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{7000}})
	for _, preference := range []string{"proto:2", "client:6.0"} {
		assert.Contains(t, luatest.Tshark(t, path, "-X", load, "-V", "-o", "ranged."+preference), "other: 5")
	}
	for preference, want := range map[string]string{
		"proto:3":    `proto cannot be "3", so it stays 1; the schema serves 1 to 2`,
		"client:5.9": `client cannot be "5.9", so it stays 7.0.0.0; the schema serves 6.0.0.0 and above`,
	} {
		command, home := exec.Command("tshark", "-n", "-r", path, "-X", load, "-V", "-o", "ranged."+preference), t.TempDir()
		command.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "WIRESHARK_CONFIG_DIR="+home)
		var stderr strings.Builder
		command.Stderr = &stderr
		out, err := command.Output()
		require.NoError(t, err, stderr.String())
		assert.Contains(t, stderr.String(), want)
		assert.Contains(t, string(out), "usual: 5")
	}
}

func TestAVersionInACaptureKeepsToItsRange(t *testing.T) {
	luatest.Need(t, "tshark")
	s := checked(t, "pktgen: 1\nprotocol: shard\nimport: [uo]\ncontext: {client: {type: version, default: 7.0.61.0, min: 7.0}}\n")
	load := "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{25930}})
	const refusal = "client is outside its limits, and the schema serves 7.0.0.0 and above"
	assert.Contains(t, luatest.Tshark(t, "../../testdata/captures/servuo-5.0.9.1.pcap.gz", "-X", load, "-V"), refusal)
	assert.NotContains(t, luatest.Tshark(t, "../../testdata/captures/servuo-7.0.61.pcap.gz", "-X", load, "-V"), refusal)
}
