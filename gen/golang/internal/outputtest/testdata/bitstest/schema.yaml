pktgen: 1
protocol: bitstest
frames:
  bare: [id: {type: u8, role: opcode}]
  sized: [id: {type: u8, const: 0xFF}, length: {type: u32, role: length}, kind: {type: u8, role: opcode}]
types:
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}
  Place: {type: i32, min: -8388608, max: 8388608}
  Turn: {type: i16, min: -1024, max: 1024}
  Speed: {type: i32, min: -2097152, max: 2097152}
structs:
  Vec3: {fields: [x: Metres, y: Metres, z: Metres]}
  Player: {fields: [at: Vec3, health: {type: u8, max: 100, near: 4}, items: {list: u5, count: u3}]}
  Note: {fields: [urgent: bool, {if: urgent, then: [level: u3]}]}
  Lens: {fields: [zoom: {type: f32, min: 100, max: 200, step: 1, clamp: true, near: 4}]}
packets:
  Ship:
    from: server
    frame: bare
    opcode: 1
    bits: lsb
    fields:
      - kind: {type: u8, max: 5}
      - place: {list: Place, count: 3}
      - turn: {list: Turn, count: 4}
      - speed: {list: Speed, count: 3}
      - hasFlags: bool
      - {if: hasFlags, then: [flags: u4]}
      - team: {type: u8, max: 2}
      - health: {type: u16, max: 1000}
      - thrust: {type: u8, max: 100}
  Delta: {from: server, frame: bare, opcode: 2, bits: msb, fields: [player: {changes: Player}]}
  Notes: {from: server, frame: bare, opcode: 3, bits: lsb, fields: [notes: {list: Note, count: u21}]}
  Small: {from: server, frame: sized, opcode: 1, maxSize: 10, fields: [data: {type: bytes, until: end}]}
  Chat: {from: server, frame: bare, opcode: 4, maxSize: 10, fields: [text: utf8]}
  Look: {from: server, frame: bare, opcode: 5, bits: lsb, fields: [lens: {changes: Lens}]}
