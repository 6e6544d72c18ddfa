package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/pktgen/pktgen/generated/go/deathroom"
)

const (
	moveKey, worldKey = 1, 2

	tick    = 123456
	players = 64
)

// values is the same two packets in each side's types.
type values struct {
	ourMove            deathroom.PlayerMovePacket
	ourWorld           deathroom.WorldStatePacket
	theirMove          MoveMessage
	theirWorld         WorldMessage
	theirNullableWorld NullableWorldMessage
}

func newValues() *values {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() Vector {
		return Vector{200*random.Float32() - 100, 360 * random.Float32(), 200*random.Float32() - 100}
	}
	type ourVector = deathroom.Vector3Serializable

	move := Move{vector(), vector(), tick}
	v := &values{
		ourMove:            deathroom.PlayerMovePacket{Position: ourVector(move.Position), Rotation: ourVector(move.Rotation), ClientTick: tick},
		ourWorld:           deathroom.WorldStatePacket{ServerTick: tick},
		theirMove:          MoveMessage{moveKey, move},
		theirWorld:         WorldMessage{worldKey, World{ServerTick: tick}},
		theirNullableWorld: NullableWorldMessage{worldKey, NullableWorld{ServerTick: tick}},
	}
	for id := int32(1); id <= players; id++ {
		p := Player{
			ID: id, Username: fmt.Sprint("Player", id), Position: vector(), Rotation: vector(),
			HealthPoint: random.Int32N(101), MaxHealthPoint: 100, MaxArmorPoint: 100,
		}
		if random.IntN(2) == 0 {
			p.ArmorPoint, p.ArmorExpirationTick = 1+random.Int32N(100), tick+random.Int64N(4000)
		}
		v.theirWorld.Body.PlayerStates = append(v.theirWorld.Body.PlayerStates, p)
		v.theirNullableWorld.Body.PlayerStates = append(v.theirNullableWorld.Body.PlayerStates, &NullablePlayer{
			p.ID, &p.Username, p.Position, p.Rotation, p.HealthPoint, p.MaxHealthPoint, p.ArmorPoint, p.MaxArmorPoint, p.ArmorExpirationTick,
		})
		v.ourWorld.PlayerStates = append(v.ourWorld.PlayerStates, &deathroom.PlayerState{
			ID: p.ID, Username: &p.Username, Position: ourVector(p.Position), Rotation: ourVector(p.Rotation),
			HealthPoint: p.HealthPoint, MaxHealthPoint: p.MaxHealthPoint,
			ArmorPoint: p.ArmorPoint, MaxArmorPoint: p.MaxArmorPoint, ArmorExpirationTick: p.ArmorExpirationTick,
		})
	}
	return v
}
