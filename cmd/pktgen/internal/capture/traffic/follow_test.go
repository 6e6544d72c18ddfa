package traffic

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/testkit/pcaptest"
)

// The frame has no length, so the state decides even where a packet ends.
const stagesSchema = `
pktgen: 1
protocol: stages
enums: {Stage: {type: u8, values: {hello: 0, lobby: 1, play: 2}}}
context: {stage: {type: Stage, default: hello, max: 2}}
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Hello: {from: client, opcode: 0, when: stage == hello, sets: {stage: next}, fields: [next: Stage, name: ascii]}
  Banner: {from: server, opcode: 0, when: stage == hello, fields: [seed: u64]}
  Chat: {from: both, opcode: 0, when: stage == lobby, fields: [n: u8]}
  Start: {from: server, opcode: 1, when: stage == lobby, sets: {stage: play}}
  Move: {from: both, opcode: 0, when: stage == play, fields: [x: u16]}
`

func stages(t *testing.T) interp.Codec {
	var diags diag.List
	s := check.Schema("stages.yaml", []byte(stagesSchema), &diags)
	require.NoError(t, diags.Err())
	return interp.New(s)
}

// followed returns the names of the packets in a capture, and the errors in place of bad ones.
func followed(t *testing.T, frames ...[]pcaptest.Frame) (names []string) {
	d := Decoder{Codec: stages(t), Name: "f", Format: capture.Auto}
	d.Report = func(r Report) { names = append(names, r.Err.Error()) }
	d.Emit = func(p *Packet) {
		if p.Err != nil {
			names = append(names, p.Err.Error())
		} else {
			names = append(names, fmt.Sprint(p.Name(), p.Context))
		}
	}
	if err := d.Run(bytes.NewReader(pcaptest.File{}.Bytes(slices.Concat(frames...)...))); !errors.Is(err, ErrFailed) {
		require.NoError(t, err)
	}
	return names
}

func TestBothSidesOfAConnectionShareAContextAndEachConnectionHasItsOwn(t *testing.T) {
	a, b := connect(50000, 7000), connect(50001, 7000)
	assert.Equal(t, []string{
		"Hello[]", "Chat[stage=lobby]", "Hello[]", "Start[stage=lobby]", "Move[stage=play]", "Chat[stage=lobby]", "Move[stage=play]",
	}, followed(t, a.Handshake(1), b.Handshake(1), []pcaptest.Frame{
		a.Segment(client, []byte{0, 1, 'a', 0, 0, 7}), b.Segment(client, []byte{0, 1, 'b', 0}),
		a.Segment(server, []byte{1, 0, 1, 2}), b.Segment(server, []byte{0, 7}), a.Segment(client, []byte{0, 1, 2}),
	}))
}

func TestAPacketThatFailsSetsNothing(t *testing.T) {
	c := connect(50000, 7000)
	got := followed(t, c.Handshake(1), []pcaptest.Frame{
		c.Segment(server, make([]byte, 9)), c.Segment(client, []byte{0, 3, 0}), c.Segment(client, []byte{0, 1, 0}), c.Segment(server, []byte{1}),
	})
	require.Len(t, got, 4)
	assert.Contains(t, got[1], "it would set stage to 3")
	assert.Equal(t, []string{"Hello[]", "Start[stage=lobby]"}, got[2:])
}

func TestALongPacketSetsTheContextBeforeItsAnswer(t *testing.T) {
	c, hello := connect(50000, 7000), slices.Concat([]byte{0, 1}, []byte(strings.Repeat("a", 5000)), []byte{0})
	frames := append(c.Handshake(1), c.Segment(server, make([]byte, 9)))
	for part := range slices.Chunk(hello, 50) {
		frames = append(frames, c.Segment(client, part))
	}
	assert.Equal(t, []string{"Banner[]", "Hello[]", "Chat[stage=lobby]"}, followed(t, frames, []pcaptest.Frame{c.Segment(server, []byte{0, 7})}))
}

func TestAPacketThatHasBegunIsMeasuredInTheNewContext(t *testing.T) {
	c := connect(50000, 7000)
	assert.Equal(t, []string{"Banner[]", "Hello[]", "Chat[stage=lobby]", "Chat[stage=lobby]"}, followed(t, c.Handshake(1), []pcaptest.Frame{
		c.Segment(server, make([]byte, 9)), c.Segment(server, []byte{0}), c.Segment(client, []byte{0, 1, 0}),
		c.Segment(server, []byte{7}), c.Segment(client, []byte{0, 7}),
	}))
}
