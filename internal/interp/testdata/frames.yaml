pktgen: 1
protocol: frames
frames:
  packed:
    - split: u8
      into:
        - kind: {type: u8, mask: 0xF0, role: opcode}
        - _: {type: u8, mask: 0x08, const: 0}
        - qos: {type: u8, mask: 0x07}
    - length: {type: varint, role: length, of: body}
  short:
    - split: u16
      into:
        - _: {type: u8, mask: 0xF800, const: 0x1D}
        - length: {type: u16, mask: 0x07FF, role: length}
  whole: [_: {type: u8, const: 0xF8}, length: {type: varint, role: length}]
  summed:
    fields: [kind: {type: u8, const: 0xF9}, length: {type: u8, role: length, of: body}, id: {type: u8, role: opcode}]
    trailer: [sum: {type: u8, checksum: sum8, from: id}, end: {type: u8, const: 0x0D}]
  open:
    fields: [_: {type: u8, const: 0xFA}]
    trailer: [xor: {type: u8, checksum: xor8}]
packets:
  Publish: {from: server, frame: packed, opcode: 3, fields: [{if: qos > 0, then: [id: u16]}, data: {type: bytes, until: end}]}
  Short: {from: server, frame: short, fields: [a: u8]}
  Whole: {from: server, frame: whole, fields: [data: {type: bytes, until: end}]}
  Summed: {from: server, frame: summed, opcode: 1, fields: [data: {type: bytes, until: end}]}
  Salted: {from: server, frame: summed, opcode: 2, salt: "10 20", fields: [a: u8]}
  Open: {from: server, frame: open, fields: [name: ascii]}
  Holder: {from: server, frame: summed, opcode: 3, fields: [inner: Open, after: u8]}
