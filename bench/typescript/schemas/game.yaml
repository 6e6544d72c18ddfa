pktgen: 1
protocol: game
doc: What a browser game sends most. game.proto and game.bop hold the same fields.
frames:
  main:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}
enums:
  Channel: {type: u8, closed: true, values: {all: 0, team: 1, whisper: 2}}
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
structs:
  Player:
    fields: [id: u16, x: f32, y: f32, z: f32, yaw: f32, health: {type: u8, max: 100}, team: Team]
packets:
  Chat:
    from: server
    opcode: 1
    fields:
      - playerId: u16
      - sentAt: u32
      - channel: Channel
      - name: {type: utf8, count: {type: u8, max: 32}}
      - text: {type: utf8, count: {type: u16, max: 500}}
  Snapshot:
    from: server
    opcode: 2
    fields:
      - tick: u32
      - players: {list: Player, count: {type: u8, max: 64}}
