package capture_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/litenet"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/uo"
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

func load(t *testing.T, name string) *model.Schema {
	var diags diag.List
	s := source.Load(name, diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}

// agree checks that tshark shows what decode finds in a whole capture, and returns how many packets that is.
func agree(t *testing.T, s *model.Schema, path string, args ...string) int {
	e, codec, noLoss := luatest.NewExpected(s.Name), interp.New(s), func(r traffic.Report) { require.Equal(t, traffic.Remark, r.Weight, r.Err) }
	d := traffic.Decoder{Codec: codec, Format: capture.Pcap, Protocol: uo.For(codec, nil), Transport: litenet.ForSchema(codec, nil), Report: noLoss}
	d.Emit = func(p *traffic.Packet) {
		require.NoError(t, p.Err)
		e.Add(p.Message)
	}
	if s.Encoding == model.MessagePack {
		d.Transport = litenet.Transport(0)
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, d.Run(bytes.NewReader(file)))
	together := luatest.Fields{}
	for _, frame := range luatest.Frames(t, path, append(args, "-o", s.Name+".show_secrets:true")...) {
		together.Merge(frame)
	}
	e.Check(t, together, path)
	return len(e.Packets)
}

func TestRealCaptures(t *testing.T) {
	luatest.Need(t, "tshark")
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
			args := []string{"-X", "lua_script:../../../../generated/wireshark/" + c.schema + ".lua", "-d", c.decodeAs + "," + c.schema, "-2"}
			assert.Equal(t, c.packets, agree(t, load(t, c.schema), "../../../../testdata/captures/"+c.file+".pcap.gz", args...))
		})
	}
}

func TestASessionInSmallSegmentsOnTwoPorts(t *testing.T) {
	luatest.Need(t, "tshark")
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
		send(model.FromClient, []byte("\x7F\x00\x00\x01"), padded("\x80ann", 62))
		send(model.FromServer, []byte("\x8C\x0A\x00\x00\x02\x7A\x22key!"))
		c = pcaptest.Between(fmt.Sprint("10.0.0.1:", 51000+i), "10.0.0.2:31266")
		sent = append(sent, c.Handshake(1)...)
		send(model.FromClient, []byte("key!"), padded("\x91key!ann", 65))
		send(model.FromServer, huffman.Encode(nil, []byte("\xBA\x01\x00\x01\x00\x02")), huffman.Encode(nil, []byte("\x73\x01")))
		send(model.FromClient, []byte("\xBD\x00\x0B7.0.9.0\x00"))
		send(model.FromServer, huffman.Encode(nil, []byte("\xBA\x01\x00\x01\x00\x02\x00\x00\x00\x09")))
	}
	path, args := luatest.Save(t, "session.pcap", pcaptest.File{}.Bytes(sent...)), []string{"-X", "lua_script:../../../../generated/wireshark/uo.lua"}
	assert.Equal(t, 21, agree(t, load(t, "uo"), path, args...))
	assert.Equal(t, 21, agree(t, load(t, "uo"), path, append(args, "-2")...))

	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:2593")
	sent = append(c.Handshake(1), c.Segment(model.FromClient, append([]byte("seed"), bytes.Repeat([]byte{0xC5, 0x37}, 31)...)), c.Segment(model.FromServer, []byte("noise")))
	assert.Equal(t, 2, strings.Count(luatest.Tshark(t, luatest.Save(t, "encrypted.pcap", pcaptest.File{}.Bytes(sent...)), args...), "looks encrypted"))
}

func TestAnImporterReadsTheWholeSession(t *testing.T) {
	luatest.Need(t, "tshark")
	text := "pktgen: 1\nprotocol: shard\nimport: [uo]\npackets:\n  Gold: {from: server, frame: uo.extended, opcode: 0x7001, fields: [amount: u8]}\n"
	s := load(t, luatest.Save(t, "shard.yaml", []byte(text)))
	dissector := "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{25930}})
	assert.Equal(t, 778, agree(t, s.WithImports, "../../../../testdata/captures/servuo-7.0.61.pcap.gz", "-X", dissector))
}

func TestLiteNetLibsOwnSchemaFollowsTheHandshake(t *testing.T) {
	luatest.Need(t, "tshark")
	s := load(t, "litenetlib")
	dissector := "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{9050}})
	for _, file := range []string{"peers-1.3.5", "peers-2.1.3"} {
		assert.Greater(t, agree(t, s, "../../../../testdata/captures/litenetlib/"+file+".pcap.gz", "-X", dissector, "-2"), 50)
	}
	path := luatest.Save(t, "late.pcap", pcaptest.File{}.Bytes(pcaptest.Between("10.0.0.1:50000", "10.0.0.2:9050").Datagram(model.FromClient, []byte{4, 1, 0})))
	assert.Equal(t, "PingV2\n", luatest.Tshark(t, path, "-X", dissector, "-o", "litenetlib.version:2", "-T", "fields", "-e", "_ws.col.Info"))
}
