pktgen: 1
protocol: arena
datagram: true
maxSize: 1200 # small enough that no network has to split a packet

frames:
  main: [id: {type: u8, role: opcode}]

types:
  # Within 256 m, in steps of 2 mm. A move of under 1 m takes 10 bits.
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}

enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}

structs:
  Vec3:
    value: true
    fields: [x: Metres, y: Metres, z: Metres]
  Player:
    value: true
    fields:
      - id: u16
      - at: Vec3
      - yaw: {type: f32, min: 0, max: 359, step: 1}
      - health: {type: u8, max: 100}
      - team: Team

packets:
  Snapshot:
    doc: The whole world.
    from: server
    opcode: 1
    bits: lsb
    fields:
      - tick: u16
      - players: {list: Player, count: {type: u8, max: 64}, array: false}

  Delta:
    doc: The world as changes to an earlier one. A player beyond the end of that one starts from zeros.
    from: server
    opcode: 2
    bits: lsb
    fields:
      - tick: u16
      - baseline: {type: u16, doc: The tick of the earlier world.}
      - checksum: {type: u32, doc: FNV-1a of this tick's Snapshot packet.}
      - players: {list: {changes: Player}, count: {type: u8, max: 64}, array: false}

  Challenge:
    doc: Answers a packet whose token is wrong, and is no larger than that packet.
    from: server
    opcode: 3
    fields: [token: u64]

  Hello:
    doc: Asks for the world. The token is that of the last Challenge, or zero.
    from: client
    opcode: 4
    fields: [token: u64]

  Ack:
    doc: Says that the client holds the world of this tick. Over WebSocket the token is zero.
    from: client
    opcode: 5
    fields: [token: u64, tick: u16]

  Welcome:
    doc: Tells a page which player it steers, before the first world.
    from: server
    opcode: 6
    fields: [playerId: u16]

  Steer:
    doc: Says which way a page's player walks from now on. Two zeros stop it.
    from: client
    opcode: 7
    bits: lsb
    fields:
      - x: {type: i8, min: -1, max: 1}
      - z: {type: i8, min: -1, max: 1}
