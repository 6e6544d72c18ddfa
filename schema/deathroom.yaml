pktgen: 1
protocol: deathroom
doc: The packets of the DeathRoom shooter, with the union keys, defaults and nulls of its server.
encoding: msgpack
union: IPacket

structs:
  Vector3Serializable:
    doc: A position, a rotation or a direction.
    value: true
    fields: [x: f32, y: f32, z: f32]

  PlayerState:
    doc: One player, as the server sees it.
    fields:
      - id: i32
      - username: {type: string, nullable: true}
      - position: Vector3Serializable
      - rotation: Vector3Serializable
      - healthPoint: i32
      - maxHealthPoint: {type: i32, default: 100}
      - armorPoint: i32
      - maxArmorPoint: {type: i32, default: 100}
      - armorExpirationTick: {type: i64, doc: The server tick at which the armor runs out.}

packets:
  LoginPacket:
    doc: Signs a player in.
    from: client
    opcode: 0
    fields:
      - username: {type: string, nullable: true, default: ""}
      - password: {type: string, nullable: true, default: "", doc: May be empty.}
    examples:
      - {name: with a password, bytes: 92 00 92 A3 616E6E A2 7077, value: {username: ann, password: pw}}
      - {name: with a null password, bytes: 92 00 92 A3 616E6E C0, value: {username: ann, password: null}}

  PlayerMovePacket:
    doc: Where the player stands and looks.
    from: client
    opcode: 1
    fields:
      - position: Vector3Serializable
      - rotation: Vector3Serializable
      - clientTick: i64
    examples:
      - name: facing east
        bytes: 92 01 93 93 CA3FC00000 CA00000000 CAC0000000 93 CA00000000 CA42B40000 CA00000000 CD03E8
        value: {position: {x: 1.5, y: 0, z: -2}, rotation: {x: 0, y: 90, z: 0}, clientTick: 1000}

  WorldStatePacket:
    doc: All players, sent to every client about every 15 ms.
    from: server
    opcode: 2
    fields:
      - playerStates: {list: {type: PlayerState, nullable: true}, nullable: true, default: []}
      - serverTick: i64
    examples:
      - name: one player
        bytes: >-
          92 02 92 91 99 01 A3 616E6E 93 CA3FC00000 CA00000000 CAC0000000 93 CA00000000 CA42B40000 CA00000000
          4B 64 00 64 00 CD03E8
        value:
          playerStates:
            - {id: 1, username: ann, position: {x: 1.5, z: -2}, rotation: {y: 90}, healthPoint: 75}
          serverTick: 1000

  PlayerShootPacket:
    doc: The player has fired.
    from: client
    opcode: 3
    fields:
      - clientTick: i64
      - direction: Vector3Serializable
    examples:
      - name: straight ahead
        bytes: 92 03 92 2A 93 CA00000000 CA00000000 CA3F800000
        value: {clientTick: 42, direction: {z: 1}}

  PlayerHitPacket:
    doc: The player's shot has hit another player.
    from: client
    opcode: 4
    fields:
      - targetId: i32
      - clientTick: i64
      - direction: Vector3Serializable
    examples:
      - name: player 2
        bytes: 92 04 93 02 2A 93 CA00000000 CA00000000 CA3F800000
        value: {targetId: 2, clientTick: 42, direction: {z: 1}}

  PickUpHealthPacket:
    doc: The player has picked up a health pack.
    from: client
    opcode: 5
    fields:
      - clientTick: i64
      - healthAmount: {type: i32, default: 50}
    examples:
      - {name: the usual amount, bytes: 92 05 92 2A 32, value: {clientTick: 42}}

  PickUpArmorPacket:
    doc: The player has picked up armor.
    from: client
    opcode: 6
    fields:
      - clientTick: i64
      - armorAmount: {type: i32, default: 100}
    examples:
      - {name: a double amount, bytes: 92 06 92 2A CCC8, value: {clientTick: 42, armorAmount: 200}}

  PlayerShootBroadcastPacket:
    doc: "Tells every client of a shot, the shooter too."
    from: server
    opcode: 7
    fields:
      - shooterId: i32
      - direction: Vector3Serializable
      - clientTick: i64
      - serverTick: i64
    examples:
      - name: player 1
        bytes: 92 07 94 01 93 CA00000000 CA00000000 CA3F800000 2A 2D
        value: {shooterId: 1, direction: {z: 1}, clientTick: 42, serverTick: 45}
