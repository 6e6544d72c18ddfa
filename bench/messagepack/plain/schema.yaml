pktgen: 1
protocol: plain
doc: DeathRoom's WorldState with nothing nullable, so that its Go types are those of the peer.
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
packets:
  World:
    from: server
    opcode: 2
    fields:
      - playerStates: {list: Player}
      - serverTick: i64
