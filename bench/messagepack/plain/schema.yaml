pktgen: 1
protocol: plain
doc: DeathRoom's WorldState with nothing nullable, so that its Go types are those of the peer, and its packets with string keys.
encoding: msgpack
structs:
  Vector:
    value: true
    fields: [x: f32, y: f32, z: f32]
  Player:
    fields:
      - id: i32
      - username: string
      - position: Vector
      - rotation: Vector
      - healthPoint: i32
      - maxHealthPoint: i32
      - armorPoint: i32
      - maxArmorPoint: i32
      - armorExpirationTick: i64
  NamedVector:
    value: true
    keys: names
    fields: [x: f32, y: f32, z: f32]
  NamedPlayer:
    keys: names
    fields:
      - id: i32
      - username: string
      - position: NamedVector
      - rotation: NamedVector
      - healthPoint: i32
      - maxHealthPoint: i32
      - armorPoint: i32
      - maxArmorPoint: i32
      - armorExpirationTick: i64
packets:
  World:
    from: server
    opcode: 2
    fields:
      - playerStates: {list: Player}
      - serverTick: i64
  NamedMove:
    from: client
    opcode: 3
    keys: names
    fields: [position: NamedVector, rotation: NamedVector, clientTick: i64]
  NamedWorld:
    from: server
    opcode: 4
    keys: names
    fields:
      - playerStates: {list: NamedPlayer}
      - serverTick: i64
