//go:build peers

package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tinylib/msgp/msgp"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/deathroom"
)

// Results are kept here, so that the compiler can drop neither side's work.
var (
	buffer     = make([]byte, 0, 1<<16)
	lastErr    error
	ourNew     *deathroom.WorldStatePacket
	theirNew   *WorldMessage
	ourMove    deathroom.PlayerMovePacket
	ourWorld   deathroom.WorldStatePacket
	theirMove  MoveMessage
	theirWorld WorldMessage
)

func races(s *measure.Suite, v *values) error {
	move, err := agree(&v.ourMove, &ourMove, &v.theirMove, &theirMove)
	if err != nil {
		return fmt.Errorf("PlayerMove: %w", err)
	}
	world, err := agree(&v.ourWorld, &ourWorld, &v.theirWorld, &theirWorld)
	if err != nil {
		return fmt.Errorf("WorldState: %w", err)
	}
	race := func(work string, target measure.Target, noAllocs bool, ours, theirs func(n int)) {
		s.Race(measure.Race{
			Work: "MessagePack " + work, Beside: "tinylib/msgp", Target: target, NoAllocs: noAllocs,
			Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
		})
	}
	race("encode, PlayerMove", measure.Faster(2), true, func(n int) {
		for range n {
			buffer, lastErr = v.ourMove.AppendBinary(buffer[:0])
		}
	}, func(n int) {
		for range n {
			buffer, lastErr = v.theirMove.MarshalMsg(buffer[:0])
		}
	})
	race("decode, PlayerMove", measure.Faster(2), true, func(n int) {
		for range n {
			lastErr = ourMove.UnmarshalBinary(move)
		}
	}, func(n int) {
		for range n {
			_, lastErr = theirMove.UnmarshalMsg(move)
		}
	})
	race("encode, WorldState of 64", measure.Faster(2), true, func(n int) {
		for range n {
			buffer, lastErr = v.ourWorld.AppendBinary(buffer[:0])
		}
	}, func(n int) {
		for range n {
			buffer, lastErr = v.theirWorld.MarshalMsg(buffer[:0])
		}
	})
	race("decode, WorldState of 64", measure.Faster(2), true, func(n int) {
		for range n {
			lastErr = ourWorld.UnmarshalBinary(world)
		}
	}, func(n int) {
		for range n {
			_, lastErr = theirWorld.UnmarshalMsg(world)
		}
	})
	race("decode into a new value, WorldState of 64", measure.Faster(1.5), false, func(n int) {
		for range n {
			ourNew = new(deathroom.WorldStatePacket)
			lastErr = ourNew.UnmarshalBinary(world)
		}
	}, func(n int) {
		for range n {
			theirNew = new(WorldMessage)
			_, lastErr = theirNew.UnmarshalMsg(world)
		}
	})
	return lastErr
}

// agree checks that each side reads both sides' bytes as its own value, and returns ours.
// The bytes differ: msgp writes a signed type with the signed codes.
func agree(ours, ourCopy deathroom.Packet, theirs msgp.Marshaler, theirCopy msgp.Unmarshaler) ([]byte, error) {
	ourBytes, ourErr := ours.MarshalBinary()
	theirBytes, theirErr := theirs.MarshalMsg(nil)
	if err := errors.Join(ourErr, theirErr); err != nil {
		return nil, err
	}
	for _, b := range [][]byte{ourBytes, theirBytes} {
		_, theirErr := theirCopy.UnmarshalMsg(b)
		if err := errors.Join(ourCopy.UnmarshalBinary(b), theirErr); err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(ours, ourCopy) || !reflect.DeepEqual(theirs, theirCopy) {
			return nil, fmt.Errorf("the sides read different values from %x", b)
		}
	}
	return ourBytes, nil
}
