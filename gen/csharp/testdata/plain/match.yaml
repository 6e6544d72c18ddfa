pktgen: 1
protocol: arena
maxMemory: 1048576
frames:
  sized: [mark: {type: u8, const: 1}, length: {type: u16, role: length}, id: {type: u8, role: opcode}]
  bare: [mark: {type: u8, const: 2}, id: {type: u8, role: opcode}]
types:
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}
structs:
  Vec3: {value: true, fields: [x: Metres, y: Metres, z: Metres]}
  Player: {value: true, fields: [at: Vec3, pin: {type: u16, max: 9999, near: 4, secret: true}]}
  Team: {fields: [name: utf8, badge: {type: bytes, count: 2}, scores: {list: u16, until: {u16: 0}}]}
  Camp: {fields: [fire: Place, flag: Place]}
  Place: {fields: [x: {type: u8, near: 3}]}
packets:
  Snapshot: {from: server, frame: sized, opcode: 1, maxSize: 1200, bits: lsb, fields: [players: {list: Player, count: u8, array: false}]}
  Delta: {from: server, frame: bare, opcode: 2, bits: lsb, fields: [players: {list: {changes: Player}, count: u16, array: false}]}
  Teams: {from: server, frame: sized, opcode: 3, fields: [teams: {list: Team, count: u16}]}
  Chat: {from: server, frame: bare, opcode: 4, maxSize: 50, fields: [text: utf8]}
  Flags: {from: server, frame: bare, opcode: 5, bits: lsb, fields: [flags: {list: u1, count: u24}]}
  Camping: {from: server, frame: bare, opcode: 6, bits: lsb, fields: [camp: {changes: Camp}]}
