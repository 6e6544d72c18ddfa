package wireshark_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

func TestSegmentsOutOfOrderNeedTheTCPPreference(t *testing.T) {
	luatest.Need(t, "tshark")
	s := checked(t, "pktgen: 1\nprotocol: late\n"+onePacket("x: u16"))
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7000")
	sent := c.Handshake(1)
	first, second, third := c.Segment(client, []byte("\x01\x00")), c.Segment(client, []byte("\x07\x01")), c.Segment(client, []byte("\x00\x08\x01\x00\x09"))
	path := luatest.Save(t, "late.pcap", pcaptest.File{}.Bytes(append(sent, first, third, second)...))
	values := func(args ...string) string {
		args = append(args, "-X", "lua_script:"+luatest.Script(t, s, gen.Options{Ports: []uint16{7000}}), "-T", "fields", "-e", "late.P.x")
		return strings.Join(strings.Fields(luatest.Tshark(t, path, args...)), ",")
	}
	assert.NotEqual(t, "7,8,9", values())
	assert.Equal(t, "7,8,9", values("-o", "tcp.reassemble_out_of_order:TRUE"))
}
