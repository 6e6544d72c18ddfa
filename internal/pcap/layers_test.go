package pcap

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gopacket/gopacket/layers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

func TestLinksAndFormats(t *testing.T) {
	const ethernet = layers.LinkTypeEthernet
	long := strings.Repeat("long", 30)
	for name, file := range map[string]pcaptest.File{
		"Ethernet": {Link: ethernet}, "cooked": {Link: layers.LinkTypeLinuxSLL}, "cooked 2": {Link: layers.LinkTypeLinuxSLL2},
		"null": {Link: layers.LinkTypeNull}, "loop": {Link: layers.LinkTypeLoop}, "raw": {Link: layers.LinkTypeRaw},
		"PPP": {Link: layers.LinkTypePPP}, "802.11": {Link: layers.LinkTypeIEEE802_11}, "radiotap": {Link: layers.LinkTypeIEEE80211Radio},
		"VLAN": {Link: ethernet, Tunnel: pcaptest.VLAN}, "MPLS": {Link: ethernet, Tunnel: pcaptest.MPLS}, "PPPoE": {Link: ethernet, Tunnel: pcaptest.PPPoE},
		"GRE": {Link: ethernet, Tunnel: pcaptest.GRE}, "IP in IP": {Link: ethernet, Tunnel: pcaptest.IPInIP},
	} {
		for _, c := range []*pcaptest.Connection{newConnection(), pcaptest.Between("[2001:db8::1]:50000", "[2001:db8::2]:2593")} {
			fragments := c.Fragments(server, []byte(long), 48)
			slices.Reverse(fragments)
			padded := append(c.Datagram(client, []byte("hi")), 0, 0, 0)
			frames := slices.Concat(conversation(c), []pcaptest.Frame{padded}, fragments)
			for _, file.NG = range []bool{false, true} {
				data := file.Bytes(frames...)
				assert.True(t, starts(t, iotest.OneByteReader(bytes.NewReader(data))))
				assert.Equal(t, [][2]string{{"hello<end>", "welcome<end>"}, {"hi", long}}, sent(t, data), name)
				all, _, _ := read(data)
				assert.EqualValues(t, 2593, all[0].Ends[1].Port())
				assert.NotContains(t, all[0].Ends[1].String(), pcaptest.TunnelNetwork)
			}
		}
	}
}

func TestPPPoEsLengthOverrulesThatOfIP(t *testing.T) {
	c := newConnection()
	frames := append(c.Handshake(1), c.Segment(server, nil), c.Segment(server, []byte("hello")))
	frames[3][3] += 6
	data := pcaptest.File{Link: layers.LinkTypeEthernet, Tunnel: pcaptest.PPPoE, Padding: 6}.Bytes(frames...)
	assert.Equal(t, [][2]string{{"", "hello"}}, sent(t, data))
}

func TestIPHeadersThatGopacketStopsAt(t *testing.T) {
	const hello = "<joined>hello"
	v4, v6 := newConnection().Segment(client, []byte("hello")), pcaptest.Between("[::1]:1", "[::1]:2").Segment(client, []byte("hello"))
	routed := slices.Concat(v6[:40], []byte{byte(layers.IPProtocolTCP), 0, 4, 0, 0, 0, 0, 0}, v6[40:])
	routed[5], routed[6] = routed[5]+8, byte(layers.IPProtocolIPv6Routing)
	v4[3], v6[5] = 0, 0 // the network card is yet to fill in the length
	for _, frame := range []pcaptest.Frame{v4, v6, routed} {
		assert.Equal(t, [][2]string{{hello, ""}}, sent(t, pcaptest.File{}.Bytes(frame)))
	}
}

func TestAFrameThatIsCutOrDamagedIsCounted(t *testing.T) {
	frame := newConnection().Datagram(client, []byte("hello"))
	for _, tunnel := range []pcaptest.Tunnel{nil, pcaptest.VLAN, pcaptest.MPLS, pcaptest.PPPoE, pcaptest.GRE, pcaptest.IPInIP} {
		file := pcaptest.File{Link: layers.LinkTypeEthernet, Tunnel: tunnel}
		size := len(file.Bytes(frame)) - len(file.Bytes()) - 16
		for file.Snap = 1; file.Snap < size; file.Snap++ {
			all, totals, err := read(file.Bytes(frame))
			require.NoError(t, err)
			if len(all) == 0 {
				require.Equal(t, Totals{Snapped: Tally{1, 1}}, totals, "%d of %d bytes", file.Snap, size)
			} else {
				require.Contains(t, all[0].sent[0], "<snapped")
			}
		}
	}
	frame[0] = 0x41 // a header of one word
	_, totals, err := read(pcaptest.File{Link: layers.LinkTypeEthernet}.Bytes(frame))
	require.NoError(t, err)
	assert.Equal(t, Totals{Damaged: Tally{1, 1}}, totals)
}

func TestOtherContainersAreNamed(t *testing.T) {
	for start, name := range map[string]string{"\x28\xB5\x2F\xFD": "zstd", "XCP\x00002.001": "NetXray", "snoop\x00\x00\x00": "snoop", "GMBU": "Network Monitor"} {
		_, err := Starts(bufio.NewReader(strings.NewReader(start + "\x00\x01")))
		assert.ErrorContains(t, err, "this "+name+" file is not read")
		assert.ErrorContains(t, err, "editcap")
	}
}

func TestPcapngVersions(t *testing.T) {
	const major, minor = 12, 14
	data := pcaptest.File{NG: true}.Bytes(conversation(newConnection())...)
	data[minor] = 2
	assert.Equal(t, [][2]string{{"hello<end>", "welcome<end>"}}, sent(t, data))
	data[major] = 2
	_, _, err := read(data)
	assert.ErrorContains(t, err, "editcap")
}
