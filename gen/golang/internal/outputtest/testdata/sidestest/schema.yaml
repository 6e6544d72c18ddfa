# Each side has its own header, and the client's bytes also fit the server's.
pktgen: 1
protocol: sidestest
context:
  wide: {type: bool, default: false}
frames:
  up: {from: client, fields: [size: {type: u16, role: length, of: rest}, id: {type: u32, endian: little, role: opcode}]}
  down: {from: server, fields: [size: {type: u16, role: length, of: rest}, id: {type: u16, endian: little, role: opcode}]}
  marked: {from: client, fields: [size: {type: u16, role: length, of: rest}, mark: {type: u32, const: 0xFFFFFFFF}, id: {type: u8, role: opcode}]}
  shared: [size: {type: u16, role: length, of: rest}, mark: {type: u32, const: 0xEEEEEEEE}, id: {type: u8, role: opcode}]
packets:
  Move:
    from: both
    frame: [up, down, marked]
    opcode: 0xB5
    fields: [x: {type: u16, max: 999}, {if: wide, then: [y: u16]}, rest: {type: bytes, until: end}]
    examples: [{bytes: 0004 B500 0007, value: {frame: down, x: 7}}]
  Ping: {from: both, frame: [marked, down], opcode: 1, fields: [n: u8]}
  Note: {from: both, frame: [shared, up], opcode: 2, fields: [text: utf8]}
  Any: {from: both, frame: [up, down], opcode: 3, when: not wide}
  Kick: {from: server, frame: down, opcode: 4}
