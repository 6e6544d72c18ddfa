package arena

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
)

// replica is the client's Replica, which takes one packet at a time through a pipe.
type replica struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Reader
}

type result struct {
	outcome   string
	allocated int
	world     []byte // as a Snapshot
}

func startReplica(t *testing.T, driver cstest.Assembly) replica {
	cmd := driver.Command(t.Context())
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return replica{t, in, bufio.NewReader(out)}
}

func (r replica) receive(packet []byte) (got result) {
	_, err := fmt.Fprintln(r.in, hex.EncodeToString(packet))
	require.NoError(r.t, err)
	_, err = fmt.Fscanf(r.out, "%s %d %x\n", &got.outcome, &got.allocated, &got.world)
	require.NoError(r.t, err)
	return got
}

// network loses a fifth of its messages, and repeats and delays others.
type network[T any] struct {
	random *rand.Rand
	due    map[int][]T
}

func (n network[T]) send(now int, message T) {
	for _, chance := range []float64{0.8, 0.1} {
		if n.random.Float64() < chance {
			at := now
			if n.random.IntN(4) == 0 {
				at += n.random.IntN(2 * world.Kept)
			}
			n.due[at] = append(n.due[at], message)
		}
	}
}

func testABadNetwork(t *testing.T, driver cstest.Assembly) {
	client := startReplica(t, driver)
	random := rand.New(rand.NewPCG(1, 1))
	down, up := network[[]byte]{random, map[int][][]byte{}}, network[uint16]{random, map[int][]uint16{}}
	game := world.NewGame(1)
	var history world.History
	var baseline world.Baseline
	worlds, outcomes, sizes := map[uint16][]byte{}, map[string]int{}, map[int]bool{}
	newest := -1
	for now := range 3000 {
		game.Step()
		if now == 1500 {
			game.Players = nil // everyone leaves, and others join
		}
		sizes[len(game.Players)] = true
		require.NoError(t, history.Record(game.Players))
		worlds[uint16(world.FirstTick+now)] = history.Snapshot()
		packet, err := history.Packet(baseline)
		require.NoError(t, err)
		// In turn, each direction is cut for longer than baselines are kept.
		if now%500 < 400 {
			down.send(now, slices.Clone(packet))
		}
		for _, packet := range down.due[now] {
			got := client.receive(packet)
			outcomes[got.outcome]++
			tick := tickOf(t, packet)
			if age := int(tick - world.FirstTick); age > newest {
				require.Contains(t, []string{"Snapshot", "Delta"}, got.outcome, "tick %d is news", tick)
				newest = age
				if (now+250)%500 < 400 {
					up.send(now, tick)
				}
			} else {
				require.Equal(t, "Ignored", got.outcome, "tick %d is late or repeated", tick)
			}
			require.Equal(t, worlds[uint16(world.FirstTick+newest)], got.world, "after tick %d", tick)
			if now > 100 { // the runtime has loaded what it needs
				require.Zero(t, got.allocated, "bytes of garbage for tick %d", tick)
			}
		}
		for _, tick := range up.due[now] {
			history.Acknowledge(&baseline, tick)
		}
	}
	assert.Greater(t, outcomes["Delta"], 1000)
	assert.Greater(t, outcomes["Snapshot"], 100)
	assert.Greater(t, outcomes["Ignored"], 100)
	assert.Greater(t, len(sizes), 20, "players came and went")
}

func tickOf(t *testing.T, bytes []byte) uint16 {
	packet, err := packets.DecodeServer(bytes)
	require.NoError(t, err)
	if delta, ok := packet.(*packets.Delta); ok {
		return delta.Tick
	}
	return packet.(*packets.Snapshot).Tick
}

func testBadPackets(t *testing.T, driver cstest.Assembly) {
	client := startReplica(t, driver)
	encode := func(packet packets.Packet) []byte {
		bytes, err := packet.MarshalBinary()
		require.NoError(t, err)
		return bytes
	}
	var history world.History
	var baseline world.Baseline
	require.NoError(t, history.Record([]packets.Player{{ID: 1, At: packets.Vec3{X: 255.5}}}))
	first := history.Snapshot()
	history.Acknowledge(&baseline, world.FirstTick)
	require.NoError(t, history.Record([]packets.Player{{ID: 1, At: packets.Vec3{X: 255}}, {ID: 2}}))
	good, err := history.Packet(baseline)
	require.NoError(t, err)
	changed := func(change func(*packets.Delta)) []byte {
		var delta packets.Delta
		require.NoError(t, delta.UnmarshalBinary(good))
		change(&delta)
		return encode(&delta)
	}

	require.Equal(t, "Ignored", client.receive(good).outcome, "before any world")
	require.Equal(t, "Snapshot", client.receive(first).outcome)
	for _, bad := range []struct {
		name, outcome string
		packet        []byte
	}{
		{"empty", "Ignored", nil},
		{"an unknown opcode", "Ignored", []byte{0xFF, 1, 2}},
		{"a client's packet", "Ignored", encode(&packets.Ack{})},
		{"a cut delta", "Ignored", good[:len(good)-1]},
		{"a cut snapshot", "Ignored", history.Snapshot()[:20]},
		{"too long", "Ignored", slices.Concat(good, make([]byte, 1400))},
		{"an unknown baseline", "Ignored", changed(func(d *packets.Delta) { d.Baseline-- })},
		{"a baseline whose place another has", "Ignored", changed(func(d *packets.Delta) { d.Baseline -= world.Kept })},
		{"a step out of the arena", "Ignored", changed(func(d *packets.Delta) { d.Players[0].At.XBy = 511 })},
		{"another world", "Mismatch", changed(func(d *packets.Delta) { d.Players[0].At.XBy++ })},
		{"another world in its baseline's place", "Mismatch", changed(func(d *packets.Delta) { d.Tick = d.Baseline + world.Kept })},
	} {
		got := client.receive(bad.packet)
		assert.Equal(t, bad.outcome, got.outcome, bad.name)
		assert.Equal(t, first, got.world, bad.name)
	}
	got := client.receive(good)
	assert.Equal(t, "Delta", got.outcome)
	assert.Equal(t, history.Snapshot(), got.world)
}
