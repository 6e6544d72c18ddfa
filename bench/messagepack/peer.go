package main

//go:generate go tool msgp -file peer.go -o peer_gen.go -io=false -tests=false

//msgp:tuple Vector Move MoveMessage Player World WorldMessage NullablePlayer NullableWorld NullableWorldMessage
//msgp:tuple NamedMoveMessage NamedWorldMessage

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

// These are maps with string keys, msgp's default, inside the same envelope.
type (
	NamedVector struct {
		X float32 `msg:"x"`
		Y float32 `msg:"y"`
		Z float32 `msg:"z"`
	}

	NamedMove struct {
		Position   NamedVector `msg:"position"`
		Rotation   NamedVector `msg:"rotation"`
		ClientTick int64       `msg:"clientTick"`
	}
	NamedMoveMessage struct {
		Key  int32
		Body NamedMove
	}

	NamedPlayer struct {
		ID                  int32       `msg:"id"`
		Username            string      `msg:"username"`
		Position            NamedVector `msg:"position"`
		Rotation            NamedVector `msg:"rotation"`
		HealthPoint         int32       `msg:"healthPoint"`
		MaxHealthPoint      int32       `msg:"maxHealthPoint"`
		ArmorPoint          int32       `msg:"armorPoint"`
		MaxArmorPoint       int32       `msg:"maxArmorPoint"`
		ArmorExpirationTick int64       `msg:"armorExpirationTick"`
	}
	NamedWorld struct {
		PlayerStates []NamedPlayer `msg:"playerStates"`
		ServerTick   int64         `msg:"serverTick"`
	}
	NamedWorldMessage struct {
		Key  int32
		Body NamedWorld
	}
)
