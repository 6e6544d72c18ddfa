//go:build peers

package main

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/bench/messagepack/plain"
)

const namedMoveKey, namedWorldKey = 3, 4

// namedValues is the same two packets with string keys.
type namedValues struct {
	ourMove    plain.NamedMove
	ourWorld   plain.NamedWorld
	theirMove  NamedMoveMessage
	theirWorld NamedWorldMessage
}

func newNamedValues(v *values) *namedValues {
	move := v.theirMove.Body
	named := &namedValues{
		ourMove:    plain.NamedMove{Position: plain.NamedVector(move.Position), Rotation: plain.NamedVector(move.Rotation), ClientTick: tick},
		ourWorld:   plain.NamedWorld{ServerTick: tick},
		theirMove:  NamedMoveMessage{namedMoveKey, NamedMove{NamedVector(move.Position), NamedVector(move.Rotation), tick}},
		theirWorld: NamedWorldMessage{namedWorldKey, NamedWorld{ServerTick: tick}},
	}
	for _, p := range v.theirWorld.Body.PlayerStates {
		named.theirWorld.Body.PlayerStates = append(named.theirWorld.Body.PlayerStates, NamedPlayer{
			p.ID, p.Username, NamedVector(p.Position), NamedVector(p.Rotation),
			p.HealthPoint, p.MaxHealthPoint, p.ArmorPoint, p.MaxArmorPoint, p.ArmorExpirationTick,
		})
		named.ourWorld.PlayerStates = append(named.ourWorld.PlayerStates, plain.NamedPlayer{
			ID: p.ID, Username: p.Username, Position: plain.NamedVector(p.Position), Rotation: plain.NamedVector(p.Rotation),
			HealthPoint: p.HealthPoint, MaxHealthPoint: p.MaxHealthPoint,
			ArmorPoint: p.ArmorPoint, MaxArmorPoint: p.MaxArmorPoint, ArmorExpirationTick: p.ArmorExpirationTick,
		})
	}
	return named
}

func namedRaces(s *measure.Suite, indexed *values) error {
	v, read := newNamedValues(indexed), new(namedValues)
	move, moveErr := agree(&v.ourMove, &read.ourMove, &v.theirMove, &read.theirMove)
	world, worldErr := agree(&v.ourWorld, &read.ourWorld, &v.theirWorld, &read.theirWorld)
	if err := errors.Join(moveErr, worldErr); err != nil {
		return fmt.Errorf("with string keys: %w", err)
	}
	race := func(work string, ours, theirs func(n int)) {
		s.Race(measure.Race{
			Work: "MessagePack with string keys, " + work, Beside: "tinylib/msgp", Target: measure.Faster(2), NoAllocs: true,
			Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
		})
	}
	race("encode PlayerMove", func(n int) {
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
	race("decode PlayerMove", func(n int) {
		for range n {
			keep(read.ourMove.UnmarshalBinary(move))
		}
	}, func(n int) {
		for range n {
			_, err := read.theirMove.UnmarshalMsg(move)
			keep(err)
		}
	})
	race("encode WorldState of 64", func(n int) {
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
	race("decode WorldState of 64", func(n int) {
		for range n {
			keep(read.ourWorld.UnmarshalBinary(world))
		}
	}, func(n int) {
		for range n {
			_, err := read.theirWorld.UnmarshalMsg(world)
			keep(err)
		}
	})
	return nil
}
