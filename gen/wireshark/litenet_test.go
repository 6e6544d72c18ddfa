package wireshark_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

const recordings = "../../testdata/captures/litenetlib/"

// tourArgs loads the dissector of the packets in the recordings.
func tourArgs(t *testing.T) []string {
	text, err := os.ReadFile(recordings + "tour.yaml")
	require.NoError(t, err)
	return []string{"-X", "lua_script:" + luatest.Script(t, checked(t, string(text)), gen.Options{Ports: []uint16{9050}}), "-o", "tour.litenetlib:true"}
}

func TestToursInBothVersionsOfLiteNetLib(t *testing.T) {
	luatest.Need(t, "tshark")
	args := append(tourArgs(t), "-2")
	for file, tours := range map[string]int{"peers-1.3.5": 3, "peers-2.1.3": 3, "client-1.3.5": 2, "client-2.1.3": 2} {
		shown := map[string][]string{} // by who sent it to whom
		for _, frame := range luatest.Frames(t, recordings+file+".pcap.gz", args...) {
			assert.Empty(t, frame["_ws.expert.message"], file)
			if numbers := frame["tour.Count.n"]; numbers != nil {
				way := frame["udp.srcport"][0] + ">" + frame["udp.dstport"][0]
				shown[way] = append(shown[way], numbers...)
			}
		}
		assert.Len(t, shown, tours, file)
		for way, numbers := range shown {
			for n := range 20 {
				assert.Contains(t, numbers, strconv.Itoa(n+1), "%s, %s", file, way)
			}
		}
	}
}

func TestThePreferenceGivesTheVersionWhereNoHandshakeDoes(t *testing.T) {
	luatest.Need(t, "tshark")
	request := func(kind, time string) []byte {
		return []byte(kind + "\x0D\x00\x00\x00" + time + "\x00\x00\x00\x00\x10" + strings.Repeat("\x00", 16))
	}
	late, greeted := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:9050"), pcaptest.Between("10.0.0.1:50001", "10.0.0.2:9050")
	path := luatest.Save(t, "late.pcap", pcaptest.File{}.Bytes(
		late.Datagram(server, []byte("\x02\x00\x00\x02\x05\x00\x01\x07\x00\x00\x00")),
		greeted.Datagram(client, request("\x05", "time one")),
		greeted.Datagram(server, []byte("\x06time one\x00\x00\x00\x00\x00\x00")),
		greeted.Datagram(client, request("\x06", "time two")),
		greeted.Datagram(server, []byte("\x0C\x06\x00\x00\x01\x08\x00\x00\x00"))))
	args := slices.Clip(append(tourArgs(t), "-T", "fields", "-e", "_ws.col.Info"))
	const handshake = "LiteNetLib connect\nLiteNetLib accept\nLiteNetLib connect\nCount\n"
	assert.Equal(t, "malformed LiteNetLib datagram (version 1 is assumed; see the preference litenetlib_version)\n"+handshake, luatest.Tshark(t, path, args...))
	assert.Equal(t, "Count\n"+handshake, luatest.Tshark(t, path, append(args, "-o", "tour.litenetlib_version:2")...))
}
