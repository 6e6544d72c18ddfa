pktgen: 1
protocol: trailers
context:
  state: {type: u8, default: 0}
frames:
  main: [id: {type: u8, role: opcode}]
  sums:
    fields: [id: {type: u8, role: opcode}]
    trailer:
      - a: {type: u16, checksum: crc32}
      - b: {type: u16, checksum: crc16-modbsu}
      - c: {type: i16, checksum: crc16-modbus}
      - d: {type: u8, checksum: xor8, from: di}
      - e: {type: u8, checksum: {width: 9, poly: 1}}
      - f: {type: u8, checksum: {width: 8, poly: 0x107}}
      - g: u8
      - h: {type: u32, stored: varint, const: 1}
  roles:
    - split: u8
      into:
        - a: {type: bool, mask: 0x80, role: opcode}
        - b: {type: i8, mask: 0x70, role: length}
        - c: {mask: 0x0F, role: opcode}
    - d: {type: u8, of: rest}
  nibble:
    - {split: u8, into: [kind: {mask: 0xF0, role: opcode}, size: {mask: 0x0F, role: length, of: body}]}
  long: [length: {type: varint, role: length, of: rest}, id: {type: u8, role: opcode}]
packets:
  Salted: {from: server, frame: main, opcode: 1, salt: "35"}
  Wide: {from: server, frame: nibble, opcode: 16}
  Full: {from: server, frame: nibble, opcode: 2, fields: [a: u64, b: u64]}
  Never: {from: server, frame: main, opcode: 2, when: state > 3 and state < 2}
  ByField: {from: server, frame: main, opcode: 3, when: a == 1, fields: [a: u8]}
  Early: {from: server, frame: main, opcode: 4, when: state <= 1}
  Late: {from: server, frame: main, opcode: 4, when: state >= 1}
  Holder: {from: server, frame: main, opcode: 5, fields: [inner: Early]}
  Old: {from: client, frame: main, opcode: 0xFE}
  New: {from: client, frame: long, opcode: 0}
  Usurper: {from: server, frame: main, opcode: 6, replaces: Early}
