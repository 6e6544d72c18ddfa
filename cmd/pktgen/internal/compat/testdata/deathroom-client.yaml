# DeathRoom's Unity client at commit b3da197e of IU-Capstone-Project-2025/DeathRoom, where it had
# drifted from the server in schema/deathroom.yaml. It gives the union key 5 to two packets, so
# check refuses it. The tests remove one of the two, as the game must before it can send anything.
pktgen: 1
protocol: deathroom
encoding: msgpack
union: IPacket

structs:
  Vector3Serializable:
    value: true
    fields: [x: f32, y: f32, z: f32]
  PlayerState:
    fields:
      - id: i32
      - username: {type: string, nullable: true, default: ""}
      - position: Vector3Serializable
      - rotation: Vector3Serializable
      - healthPoint: i32
      - maxHealthPoint: i32

packets:
  LoginPacket:
    from: client
    opcode: 0
    fields:
      - username: {type: string, nullable: true}
      - password: {type: string, nullable: true}

  PlayerMovePacket:
    from: client
    opcode: 1
    fields: [position: Vector3Serializable, rotation: Vector3Serializable, clientTick: i64]

  WorldStatePacket:
    from: server
    opcode: 2
    fields:
      - playerStates: {list: {type: PlayerState, nullable: true}, nullable: true, default: []}
      - serverTick: i64

  PlayerShootPacket:
    from: client
    opcode: 3
    fields: [clientTick: i64, direction: Vector3Serializable]

  PlayerHitPacket:
    from: client
    opcode: 4
    fields: [targetId: i32, clientTick: i64, direction: Vector3Serializable]

  PlayerShootBroadcastPacket:
    from: server
    opcode: 5
    fields: [shooterId: i32, direction: Vector3Serializable, clientTick: i64, serverTick: i64]

  PlayerAnimationPacket:
    from: client
    opcode: 5
    fields:
      - playerId: i32
      - clientTick: i64
      - boolParams: {map: string, to: bool, nullable: true, default: {}}
      - floatParams: {map: string, to: f32, nullable: true, default: {}}
      - intParams: {map: string, to: i32, nullable: true, default: {}}
