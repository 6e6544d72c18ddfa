pktgen: 1
protocol: arena
doc: The packets of a real-time game. ShipCreate has the layout of the sample message of mas-bandwidth/schema.
datagram: true
frames:
  main: [id: {type: u8, role: opcode}]
types:
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}
enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
structs:
  Vec3: {value: true, fields: [x: Metres, y: Metres, z: Metres]}
  Player: {value: true, fields: [at: Vec3, yaw: {type: f32, min: 0, max: 359, step: 1}, health: {type: u8, max: 100}, team: Team]}
  Soldier:
    doc: A player with 20 bits more, which makes 92.
    fields:
      - at: Vec3
      - yaw: {type: f32, min: 0, max: 359, step: 1}
      - health: {type: u8, max: 100}
      - team: Team
      - pitch: {type: f32, min: -90, max: 90, step: 1}
      - ammo: {type: u16, max: 1000}
      - crouching: bool
      - firing: bool
packets:
  Snapshot:
    from: server
    opcode: 1
    maxSize: 1200
    fields:
      - tick: u16
      - bits: lsb
        fields: [players: {list: Player, count: {type: u8, max: 64}, array: false}]
  Delta:
    from: server
    opcode: 2
    bits: lsb
    fields: [baseline: u16, players: {list: {changes: Player}, count: {type: u8, max: 64}}]
  ShipCreate:
    from: server
    opcode: 3
    bits: lsb
    fields:
      - kind: {type: u8, max: 5}
      - x: {type: i32, min: -8388608, max: 8388608}
      - y: {type: i32, min: -8388608, max: 8388608}
      - z: {type: i32, min: -8388608, max: 8388608}
      - qx: {type: i16, min: -1024, max: 1024}
      - qy: {type: i16, min: -1024, max: 1024}
      - qz: {type: i16, min: -1024, max: 1024}
      - qw: {type: i16, min: -1024, max: 1024}
      - vx: {type: i32, min: -2097152, max: 2097152}
      - vy: {type: i32, min: -2097152, max: 2097152}
      - vz: {type: i32, min: -2097152, max: 2097152}
      - hasFlags: bool
      - {if: hasFlags, then: [flags: u4]}
      - team: {type: u8, max: 2}
      - health: {type: u16, max: 1000}
      - thrust: {type: u8, max: 100}
    examples:
      - bytes: 03 3cb4962453c3a5e2971619e10c4b41560e0c088cf4737008aabaab02
        value: {kind: 4, x: 1234567, y: -2345678, z: 3456789, qx: 100, qy: -200, qz: 300, qw: 400, vx: 12345, vy: -23456, vz: 34567, hasFlags: true, flags: 10, team: 2, health: 750, thrust: 42}
  SoldierSnapshot:
    from: server
    opcode: 4
    bits: lsb
    fields: [tick: u16, soldiers: {list: Soldier, count: {type: u8, max: 64}}]
  SoldierDelta:
    from: server
    opcode: 5
    bits: lsb
    fields: [baseline: u16, soldiers: {list: {changes: Soldier}, count: {type: u8, max: 64}}]
