package runtime_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/internal/ownpackets"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// hear sends each block under one end mark, and returns what subscribers get for them.
func (g *game) hear(blocks ...[]byte) (heard []runtime.Packet) {
	cancel := runtime.Subscribe(g.client, func(p runtime.Packet) {
		if _, isPing := p.(*uo.Ping); !isPing {
			heard = append(heard, p)
		}
	})
	defer cancel()
	g.shard.Do(func(w *shardtest.World) {
		for _, block := range blocks {
			w.SendFrame(block...)
		}
	})
	g.settle()
	return heard
}

func encode(t *testing.T, packets ...runtime.Packet) (b []byte) {
	for _, p := range packets {
		var err error
		b, err = p.AppendBinary(b)
		require.NoError(t, err)
	}
	return b
}

func TestAddedDecoder(t *testing.T) {
	g := loggedIn(t)
	remove := runtime.AddDecoder(g.client, ownpackets.DecodeServer)
	sub, variable := &ownpackets.SubCommand{Number: 7}, &ownpackets.OwnVariable{Text: "hi"}
	for _, p := range []runtime.Packet{
		sub, variable, &ownpackets.OwnFixed{Number: 9},
		&uo.UnknownExtended{Command: 0x7002, Data: []byte{1}}, &orion.Earthquake{Magnitude: 3}, &uo.PlayMusic{Music: 4},
		&runtime.UnknownPacket{Bytes: []byte{0xEE, 1}},
	} {
		assert.Equal(t, []runtime.Packet{p}, g.hear(encode(t, p)))
	}

	together := []runtime.Packet{variable, sub, &uo.PlayMusic{Music: 4}}
	assert.Equal(t, together, g.hear(encode(t, together...)), "under one end mark")

	light := &ownpackets.LongerLight{Level: 3, Hue: 0x7301}
	assert.Equal(t, []runtime.Packet{&uo.GlobalLight{Level: 3}, light}, g.hear(encode(t, light)), "an id that uo has too")

	for _, short := range [][]byte{{0xBF, 0, 6, 0x70, 0x01, 1}, {0xFF, 1}} {
		heard := g.hear(short)
		require.Len(t, heard, 1)
		require.IsType(t, &runtime.MalformedPacket{}, heard[0])
		assert.Equal(t, short, heard[0].(*runtime.MalformedPacket).Bytes)
		assert.ErrorIs(t, heard[0].(*runtime.MalformedPacket).Err, ownpackets.ErrTruncated)
	}

	remove()
	assert.Equal(t, []runtime.Packet{&uo.UnknownExtended{Command: 0x7001, Data: []byte{0, 7}}}, g.hear(encode(t, sub)))
}

func TestADecoderWhoseErrorsNameNoPacketLosesNone(t *testing.T) {
	g := loggedIn(t)
	runtime.AddDecoder(g.client, func(b []byte) (runtime.Packet, error) {
		p, err := ownpackets.DecodeServer(b)
		if err != nil {
			return nil, errors.New(err.Error())
		}
		return p, nil
	})
	together := []runtime.Packet{&ownpackets.OwnVariable{Text: "hi"}, &ownpackets.SubCommand{Number: 7}, &uo.PlayMusic{Music: 4}}
	assert.Equal(t, together, g.hear(encode(t, together...)))
	light := &ownpackets.LongerLight{Level: 3, Hue: 0x7301}
	assert.Equal(t, []runtime.Packet{&uo.GlobalLight{Level: 3}, light}, g.hear(encode(t, light)))
}

func TestAddingABuiltInDecoderChangesNothing(t *testing.T) {
	g := newGame(t, shardtest.Config{}, nil)
	runtime.AddDecoder(g.client, uo.DecodeServer)
	runtime.AddDecoder(g.client, orion.DecodeServer)
	require.NoError(t, g.client.Login(t.Context()))
	g.settle()
	for _, p := range []runtime.Packet{&uo.PlayMusic{Music: 4}, &orion.Earthquake{Magnitude: 3}} {
		assert.Equal(t, []runtime.Packet{p}, g.hear(encode(t, p)))
	}
}
