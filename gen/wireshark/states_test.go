package wireshark_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/luatest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

// The frame has no length, so a reader in the wrong state also loses its place.
const statesSchema = "pktgen: 1\nprotocol: rooms\n" + plainFrame + rooms

const rooms = `
enums: {State: {type: u8, values: {lobby: 0, game: 1}, closed: true}}
context: {state: {type: State, default: lobby}, seats: {type: u8, default: 1, max: 3}}
packets:
  Join: {from: client, opcode: 0, when: state == lobby, sets: {state: game, seats: wanted}, fields: [wanted: {type: u8, max: 4}]}
  Chat: {from: both, opcode: 1, when: state == lobby, fields: [words: {type: ascii, count: {type: u8, max: 9}}]}
  Over: {from: server, opcode: 0, when: state == game, sets: {state: lobby}}
  Move: {from: both, opcode: 1, when: state == game, fields: [scores: {list: u16, count: seats}]}
`

// talk is one connection, and what the interpreter finds in each of its frames.
type talk struct {
	frames   []pcaptest.Frame
	expected []*luatest.Expected
}

// newTalk sends runs of packets from either side, cut anywhere, and ends in a game.
func newTalk(r *rand.Rand, codec interp.Codec, c *pcaptest.Connection, seq uint32) (k talk) {
	add := func(e *luatest.Expected, frames ...pcaptest.Frame) {
		for _, frame := range frames {
			k.frames, k.expected = append(k.frames, frame), append(k.expected, e)
		}
	}
	s := codec.Schema
	add(luatest.NewExpected(s.Name), c.Handshake(seq)...)
	for runs := 0; runs < 20 || codec.Context[0].IsZero(); runs++ {
		from, e := []model.Direction{client, server}[r.IntN(2)], luatest.NewExpected(s.Name)
		var segment []byte
		for range 8 {
			p := s.Packets[r.IntN(len(s.Packets))]
			if !p.From.Has(from) || !p.ExistsIn(codec.Context) {
				continue
			}
			packet, _ := sample.RandomIn(r, s, p, codec.Context)
			for _, b := range packet.Bytes {
				if len(segment) > 0 && r.IntN(5) == 0 {
					add(e, c.Segment(from, segment))
					e, segment = luatest.NewExpected(s.Name), nil
				}
				segment = append(segment, b)
			}
			codec.Context = e.Read(codec, from, packet.Bytes)
		}
		if len(segment) > 0 {
			add(e, c.Segment(from, segment))
		}
	}
	add(luatest.NewExpected(s.Name), c.Close()...)
	return k
}

// Two connections take turns, and then a third has the ports of the first.
func TestEachConnectionFollowsItsOwnContext(t *testing.T) {
	luatest.Need(t, "tshark")
	s, r := checked(t, statesSchema), rand.New(rand.NewPCG(1, 1))
	codec := interp.New(s)
	codec.Context[1] = model.Uint(2)
	var talks []talk
	for i, port := range []int{50000, 50001, 50000} {
		talks = append(talks, newTalk(r, codec, pcaptest.Between(fmt.Sprint("10.0.0.1:", port), "10.0.0.2:7000"), uint32(1+100000*i)))
	}
	var all talk
	for i := range max(len(talks[0].frames), len(talks[1].frames)) {
		for _, k := range talks[:2] {
			if i < len(k.frames) {
				all.frames, all.expected = append(all.frames, k.frames[i]), append(all.expected, k.expected[i])
			}
		}
	}
	all.frames, all.expected = append(all.frames, talks[2].frames...), append(all.expected, talks[2].expected...)
	capture := luatest.Save(t, "rooms.pcap", pcaptest.File{}.Bytes(all.frames...))
	args := []string{"-X", "lua_script:" + luatest.Script(t, s, gen.Options{Ports: []uint16{7000}}), "-o", "rooms.seats:2"}

	for _, passes := range [][]string{nil, {"-2"}} {
		shown := luatest.Frames(t, capture, append(passes, args...)...)
		require.Len(t, shown, len(all.frames))
		for i, e := range all.expected {
			require.True(t, e.Check(t, shown[i], fmt.Sprintf("frame %d with %v", i+1, passes)))
		}
	}

	// The second pass then sees only some frames, as when one is clicked. None of them sets anything.
	var moves []string
	for _, e := range all.expected {
		if names := strings.Join(e.Packets, ","); strings.Contains(names, "Move") && !strings.Contains(names, "Join") && !strings.Contains(names, "Over") {
			moves = append(moves, names)
		}
	}
	require.Greater(t, len(moves), 10)
	some := luatest.Tshark(t, capture, append(args, "-2", "-R", "rooms.Move && !rooms.Join && !rooms.Over", "-T", "fields", "-e", "rooms.packet")...)
	assert.Equal(t, moves, strings.Fields(some))
}

func TestADissectorThatCallsOursKeepsItsConnection(t *testing.T) {
	luatest.Need(t, "tshark")
	const wrapper = `
local wrapper = Proto("wrapper", "A byte before each segment")
function wrapper.dissector(bytes, pinfo, tree) Dissector.get("rooms"):call(bytes(1):tvb(), pinfo, tree) end
DissectorTable.get("tcp.port"):add(7001, wrapper)
`
	c := pcaptest.Between("10.0.0.1:50000", "10.0.0.2:7001")
	sent := append(c.Handshake(1), c.Segment(client, []byte{9, 0, 1}), c.Segment(client, []byte{9, 1, 0, 5}), c.Segment(server, []byte{9, 0}))
	shown := luatest.Tshark(t, luatest.Save(t, "wrapped.pcap", pcaptest.File{}.Bytes(sent...)), "-T", "fields", "-e", "rooms.packet",
		"-X", "lua_script:"+luatest.Script(t, checked(t, statesSchema), gen.Options{}), "-X", "lua_script:"+luatest.Save(t, "wrapper.lua", []byte(wrapper)))
	assert.Equal(t, []string{"Join", "Move", "Over"}, strings.Fields(shown))
}

func TestTheTreeSaysWhatAPacketSets(t *testing.T) {
	luatest.Need(t, "tshark")
	shown := shownFor(t, rooms, []string{"00 04", "00 03", "01 0001 0002 0003"}, "-V")
	assert.Regexp(t, `(?s)Join: bad value: it would set seats to 4, which is outside 0 to 3.*\[Sets state to game\]\s+\[Sets seats to 3\].*scores: 3 items`, shown)
}
