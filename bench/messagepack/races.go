//go:build peers

package main

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"

	"github.com/tinylib/msgp/msgp"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/bench/messagepack/plain"
	"github.com/pktgen/pktgen/generated/go/deathroom"
)

// Results are kept here, so that the compiler can drop neither side's work.
var (
	buffer     = make([]byte, 0, 1<<16)
	lastErr    error
	ourNew     encoding.BinaryUnmarshaler
	theirNew   msgp.Unmarshaler
	ourMove    deathroom.PlayerMovePacket
	ourWorld   deathroom.WorldStatePacket
	theirMove  MoveMessage
	theirWorld WorldMessage
)

func keep(err error) {
	if err != nil {
		lastErr = err
	}
}

func races(s *measure.Suite, v *values) error {
	move, err := agree(&v.ourMove, &ourMove, &v.theirMove, &theirMove)
	if err != nil {
		return fmt.Errorf("PlayerMove: %w", err)
	}
	world, err := agree(&v.ourWorld, &ourWorld, &v.theirWorld, &theirWorld)
	if err != nil {
		return fmt.Errorf("WorldState: %w", err)
	}
	if _, err := agree(&v.ourWorld, &ourWorld, &v.theirNullableWorld, new(NullableWorldMessage)); err != nil {
		return fmt.Errorf("WorldState with pointers: %w", err)
	}
	race := func(work string, times float64, ours, theirs func(n int)) {
		s.Race(measure.Race{
			Work: "MessagePack " + work, Beside: "tinylib/msgp", Target: measure.Faster(times), NoAllocs: true,
			Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
		})
	}
	race("encode, PlayerMove", 2, func(n int) {
		for range n {
			_, err := v.ourMove.AppendBinary(buffer)
			keep(err)
		}
	}, func(n int) {
		for range n {
			_, err := v.theirMove.MarshalMsg(buffer)
			keep(err)
		}
	})
	race("decode, PlayerMove", 3, func(n int) {
		for range n {
			keep(ourMove.UnmarshalBinary(move))
		}
	}, func(n int) {
		for range n {
			_, err := theirMove.UnmarshalMsg(move)
			keep(err)
		}
	})
	race("encode, WorldState of 64", 2, func(n int) {
		for range n {
			_, err := v.ourWorld.AppendBinary(buffer)
			keep(err)
		}
	}, func(n int) {
		for range n {
			_, err := v.theirWorld.MarshalMsg(buffer)
			keep(err)
		}
	})
	race("decode, WorldState of 64", 3, func(n int) {
		for range n {
			keep(ourWorld.UnmarshalBinary(world))
		}
	}, func(n int) {
		for range n {
			_, err := theirWorld.UnmarshalMsg(world)
			keep(err)
		}
	})
	if err := agreeWithoutNulls(world); err != nil {
		return fmt.Errorf("WorldState without nulls: %w", err)
	}
	raceNew := func(work, beside string, ours, theirs measure.Side) {
		s.Race(measure.Race{
			Work: "MessagePack decode into a new value, " + work, Beside: beside, Target: measure.Faster(1.5), Ours: ours, Theirs: theirs,
		})
	}
	withNulls, peer := oursNew[deathroom.WorldStatePacket](world), theirsNew[WorldMessage](world)
	raceNew("WorldState of 64", "tinylib/msgp, with pointers for nulls as ours", withNulls, theirsNew[NullableWorldMessage](world))
	raceNew("WorldState of 64", "tinylib/msgp", withNulls, peer)
	raceNew("the same with nothing nullable", "tinylib/msgp", oursNew[plain.World](world), peer)
	return errors.Join(namedRaces(s, v), lastErr)
}

func oursNew[T any, P interface {
	*T
	encoding.BinaryUnmarshaler
}](b []byte) measure.Side {
	return measure.Side{Run: func(n int) {
		for range n {
			ourNew = P(new(T))
			keep(ourNew.UnmarshalBinary(b))
		}
	}}
}

func theirsNew[T any, P interface {
	*T
	msgp.Unmarshaler
}](b []byte) measure.Side {
	return measure.Side{Run: func(n int) {
		for range n {
			theirNew = P(new(T))
			_, err := theirNew.UnmarshalMsg(b)
			keep(err)
		}
	}}
}

func agreeWithoutNulls(b []byte) error {
	var world plain.World
	if err := world.UnmarshalBinary(b); err != nil {
		return err
	}
	if again, err := world.MarshalBinary(); err != nil || !bytes.Equal(again, b) {
		return errors.Join(errors.New("it is not written back as it was read"), err)
	}
	return nil
}

// agree checks that each side reads both sides' bytes as its own value, and returns ours.
// The bytes differ: msgp writes a signed type with the signed codes.
func agree(ours encoding.BinaryMarshaler, ourCopy encoding.BinaryUnmarshaler, theirs msgp.Marshaler, theirCopy msgp.Unmarshaler) ([]byte, error) {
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
