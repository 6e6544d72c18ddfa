pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  sub: [id: {type: u8, const: 0xBF}, length: {type: u16, role: length}, sub: {type: u16, role: opcode}]
  short: [id: {type: u8, role: opcode}]
  long: [id: {type: u8, const: 0x55}, sub: {type: u8, role: opcode}]
  numbered: [id: {type: u8, role: opcode}, sequence: u8]
  fixed: [magic: {type: u8, const: 0xEE}]
  empty: []
  odd:
    - a: {type: u8, role: opcode}
    - b: {type: u8, role: opcode}
    - c: {type: i16, role: length}
    - d: ascii
    - e: {type: u8, role: size}
    - {if: a, then: []}
packets:
  First: {from: both, frame: main, opcode: 1}
  Second: {from: client, frame: short, opcode: 0x01}
  Rest: {from: server, frame: sub, opcode: else}
  Whole: {from: server, frame: main, opcode: 0xBF}
  Short: {from: server, frame: short, opcode: 0x55}
  Long: {from: server, frame: long, opcode: 1}
  Unframed: {from: server, opcode: 2}
  Mixed: {from: server, frame: [short, numbered], opcode: 3}
  Twice: {from: server, frame: [main, main], opcode: 4}
  Fixed: {from: server, frame: fixed, opcode: 5}
  Both: {from: client, frame: [main, sub], opcode: else}
  Half: {from: client, frame: [main, sub], opcode: {main: 6}}
  Picked: {from: client, frame: [main, sub], opcode: 7, fields: [frame: u8]}
  Numbered: {from: client, frame: numbered, opcode: 8, fields: [sequence: u8]}
  Holder: {from: client, frame: main, opcode: 9, fields: [rest: Rest]}
