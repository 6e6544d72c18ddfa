package protocols

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

const client, server = model.FromClient, model.FromServer

type step struct {
	from        model.Direction
	packet, hex string
}

// The bytes of these two connections were worked out from the protocol's layout, and not by an encoder.
var (
	login = []step{
		{client, "Handshake", "09 00 FD05 026D63 63DD 02"},
		{client, "LoginStart", "15 00 03616E6E 000102030405060708090A0B0C0D0E0F"},
		{server, "LoginSuccess", "22 02 000102030405060708090A0B0C0D0E0F 03616E6E 02 0161 0162 00 0163 0164 01 0173"},
		{client, "LoginAcknowledged", "01 03"},
		{client, "ClientInformation", "0B 00 02656E 08 00 01 7F 01 00 01"},
		{server, "RegistryData", "15 05 0A 09 000161 0A 00000001 03 000162 00000007 00 00"},
		{server, "RemoveResourcePack", "02 06 00"},
		{server, "FinishConfiguration", "01 02"},
		{client, "ConfigurationAcknowledged", "01 02"},
		{server, "JoinGame", "2B 29 00000001 00 01 0177 14 08 08 00 01 00 0177 0177 0000000000000000 00 FF 00 00 01 0177 0000007FFFFFF040 00"},
		{server, "Teleport", "23 3E 3FE0000000000000 4050000000000000 C000000000000000 00000000 00000000 00 01"},
		{client, "ConfirmTeleport", "02 00 01"},
		{server, "SystemChat", "07 69 08 00026869 00"},
		{server, "StartConfiguration", "01 67"},
		{client, "ReconfigurationAcknowledged", "01 0B"},
		{server, "ConfigurationKeepAlive", "09 03 0000000000000009"},
		{client, "ConfigurationKeepAlive", "09 03 0000000000000009"},
	}
	status = []step{
		{client, "Handshake", "09 00 FD05 026D63 63DD 01"},
		{client, "StatusRequest", "01 00"},
		{server, "Status", "04 00 027B7D"},
		{client, "Ping", "09 01 0000000000000007"},
		{server, "Ping", "09 01 0000000000000007"},
	}
)

func (s step) bytes(t *testing.T) []byte {
	b, err := interp.ParseHex(s.hex)
	require.NoError(t, err)
	return b
}

// capture returns a file in which a status query comes in the middle of a login, and the steps in its order.
// What a side sends in a row is one segment.
func capture(t *testing.T) (path string, steps []step) {
	const half = 5
	a, b := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:25565"), pcaptest.Between("10.0.0.1:50001", "10.0.0.2:25565")
	frames := slices.Concat(a.Handshake(1), b.Handshake(1))
	send := func(c *pcaptest.Connection, part []step) {
		var segment []byte
		for i, s := range part {
			segment = append(segment, s.bytes(t)...)
			if i+1 == len(part) || part[i+1].from != s.from {
				frames, segment = append(frames, c.Segment(s.from, segment)), nil
			}
		}
		steps = append(steps, part...)
	}
	send(a, login[:half])
	send(b, status)
	send(a, login[half:])
	return luatest.Save(t, "minecraft.pcap", pcaptest.File{}.Bytes(frames...)), steps
}

func pktgen(t *testing.T, input []byte, args ...string) []byte {
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "go", append([]string{"run", "../../../cmd/pktgen"}, args...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	require.NoError(t, err, "%s", &stderr)
	assert.Empty(t, stderr.String())
	return output
}

func TestDecodeFollowsAMinecraftLogin(t *testing.T) {
	gotest.SkipIfShort(t)
	path, steps := capture(t)
	lines := pktgen(t, nil, "decode", folder+"minecraft.yaml", path, "--format", "json")
	var want, got []string
	var allBytes []byte
	for _, s := range steps {
		want, allBytes = append(want, fmt.Sprint(s.from, " ", s.packet)), append(allBytes, s.bytes(t)...)
	}
	for line := range bytes.Lines(lines) {
		var shown struct{ From, Packet string }
		require.NoError(t, json.Unmarshal(line, &shown))
		got = append(got, shown.From+" "+shown.Packet)
	}
	assert.Equal(t, want, got)
	assert.Contains(t, string(lines), `"uuid":"00010203-0405-0607-0809-0a0b0c0d0e0f"`)
	assert.Contains(t, string(lines), `"lastDeath":{"dimension":"w","x":1,"z":-1,"y":64}`)
	assert.Equal(t, allBytes, pktgen(t, lines, "encode", folder+"minecraft.yaml", "--format", "raw"))
}

func TestTheDissectorFollowsAMinecraftLogin(t *testing.T) {
	luatest.Need(t, "tshark")
	path, steps := capture(t)
	var want []string
	for _, s := range steps {
		want = append(want, s.packet)
	}
	script := luatest.Script(t, load(t, folder+"minecraft.yaml").Schema, gen.Options{})
	args := []string{"-X", "lua_script:" + script, "-o", "minecraft.ports:25565", "-T", "fields", "-e", "minecraft.packet", "-e", "_ws.malformed"}
	for _, passes := range [][]string{nil, {"-2"}} { // a second pass starts with the state that the first has left
		shown := luatest.Tshark(t, path, slices.Concat(passes, args)...)
		assert.Equal(t, want, strings.Fields(strings.ReplaceAll(shown, ",", " ")))
	}
}

func TestGeneratedConnectionsFollowAMinecraftLogin(t *testing.T) {
	gotest.SkipIfShort(t)
	var want strings.Builder
	for _, s := range login {
		fmt.Fprintf(&want, "%s %s %X\n", s.from, s.packet, s.bytes(t))
	}
	assert.Equal(t, want.String(), runWithGenerated(t, "minecraft.yaml", "testdata/login.go"))
}
