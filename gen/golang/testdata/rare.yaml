pktgen: 1
protocol: rare
doc: What random schemas seldom have.
frames:
  main: [id: {type: u8, role: opcode}]
  sized: [start: {type: u8, const: 0x7D}, length: {type: u8, role: length}, id: {type: u8, role: opcode}]
  summed:
    fields: [start: {type: u8, const: 0x7E}, id: {type: u8, role: opcode}]
    trailer: [sum: {type: u32, checksum: crc32c}]
  zipped:
    fields: [start: {type: u8, const: 0x7B}, id: {type: u8, role: opcode}]
    trailer: [sum: {type: u32, checksum: crc32}]
  added:
    fields: [start: {type: u8, const: 0x7F}, id: {type: u8, role: opcode}]
    trailer: [sum: {type: u8, checksum: sum8}]
  huge: [start: {type: u8, const: 0x7C}, length: {type: u64, role: length, of: rest, max: 1000}]
packets:
  Huge: {from: both, frame: huge, fields: [name: ascii]}
  Added: {from: both, frame: added, opcode: 1, salt: "35", fields: [level: u16]}
  Texts: {from: both, frame: sized, opcode: 1, fields: [a: ascii, b: utf8, c: cp1251, d: utf16be]}
  Nested:
    from: both
    frame: main
    opcode: 2
    fields:
      - size: u8
        fields: [kind: u8, rest: {type: bytes, until: end}]
      - {if: kind, then: [name: ascii]}
  Capped: {from: both, frame: main, opcode: 3, fields: [data: {type: bytes, count: {type: u16, max: 8}}]}
  Summed: {from: both, frame: summed, opcode: 1, salt: "35", fields: [level: u16]}
  Zipped: {from: both, frame: zipped, opcode: 1, fields: [level: u16]}
