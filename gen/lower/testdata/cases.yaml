pktgen: 1
protocol: cases
frames:
  bare: [id: {type: u8, role: opcode}]
  sized: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  short: [start: {type: u8, const: 0x7E}, length: {type: u32, stored: varint, role: length, of: rest}, id: {type: u8, role: opcode}]
structs:
  Point: {fields: [x: i16, y: i16]}
  Label: {fields: [text: utf8]}
  Padded: {fields: [{size: u8, fields: [x: u16]}]}
packets:
  Welcome:
    from: server
    frame: sized
    opcode: 2
    fields:
      - accepted: bool
      - {if: accepted, then: [playerId: u32]}
      - greeting: utf8
  Move: {from: server, frame: sized, opcode: 3, fields: [speed: {type: u8, max: 9}, tag: {type: bytes, count: 2}, turn: u8]}
  Line: {from: server, frame: bare, opcode: 4, fields: [end: Point, label: Label]}
  Path: {from: server, frame: bare, opcode: 5, fields: [steps: {list: u16, count: u8}]}
  Marks:
    from: server
    frame: bare
    opcode: 6
    fields:
      - wide: bool
      - marks:
          count: u8
          list: Mark
          fields: [{if: wide, then: [far: u32], else: [near: u8]}]
  Offset: {from: server, frame: bare, opcode: 7, fields: [level: {type: u8, stored: u16}, end: {type: u8, const: 0}]}
  Chat:
    from: server
    frame: bare
    opcode: 8
    fields:
      - kind: u8
      - volume: {type: u8, max: 9}
      - {size: u8, fields: [note: {type: ascii, until: end}]}
      - {if: kind == 1, then: [names: {list: Label, count: {type: u8, max: 4}}]}
  Named: {from: server, frame: bare, opcode: 9, fields: [n: u8, rank: u8, name: {type: utf8, count: n}]}
  Blob: {from: server, frame: short, opcode: 1, fields: [data: {type: bytes, until: end}]}
  Route: {from: server, frame: bare, opcode: 11, fields: [start: Point, stops: {list: Point, count: u8}]}
  Sloppy:
    from: server
    frame: bare
    opcode: 10
    fields: [exact: Padded, one: {type: Padded, lenient: true}, many: {list: Padded, count: u8, lenient: true}]
