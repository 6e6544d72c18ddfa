package main

//go:generate go tool msgp -file peer.go -o peer_gen.go -io=false -tests=false

//msgp:tuple Vector Move MoveMessage Player World WorldMessage NullablePlayer NullableWorld NullableWorldMessage

// These are the peer's types, in the form that is fastest for it: nothing is a pointer, so
// nothing can be nil. It has no unions, so each message is a tuple of the key and the packet.
type (
	Vector struct{ X, Y, Z float32 }

	Move struct {
		Position, Rotation Vector
		ClientTick         int64
	}
	MoveMessage struct {
		Key  int32
		Body Move
	}

	Player struct {
		ID                          int32
		Username                    string
		Position, Rotation          Vector
		HealthPoint, MaxHealthPoint int32
		ArmorPoint, MaxArmorPoint   int32
		ArmorExpirationTick         int64
	}
	World struct {
		PlayerStates []Player
		ServerTick   int64
	}
	WorldMessage struct {
		Key  int32
		Body World
	}
)

// These have the pointers that our types have, so that they too can hold the game's nulls.
type (
	NullablePlayer struct {
		ID                          int32
		Username                    *string
		Position, Rotation          Vector
		HealthPoint, MaxHealthPoint int32
		ArmorPoint, MaxArmorPoint   int32
		ArmorExpirationTick         int64
	}
	NullableWorld struct {
		PlayerStates []*NullablePlayer
		ServerTick   int64
	}
	NullableWorldMessage struct {
		Key  int32
		Body NullableWorld
	}
)
