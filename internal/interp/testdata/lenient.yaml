pktgen: 1
protocol: sloppy
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length, of: body}]
  open: [id: {type: u8, role: opcode}]
structs:
  Item: {fields: [a: u8, b: u16]}
  Loose: {fields: [a: u8, b: {type: u16, lenient: true}]}
packets:
  Numbers:
    from: server
    frame: main
    opcode: 1
    lenient: true
    fields:
      - a: {type: u16, offset: 5}
      - _: {type: u8, const: 9}
      - _: {type: pad, count: 2}
      - {split: u8, into: [on: {type: bool, mask: 1}, _: {type: u8, mask: 0xFE, const: 3}]}
      - f: f32
      - {size: u8, fields: [inner: u8]}
      - data: {type: bytes, count: u8}
  Texts:
    from: server
    frame: main
    opcode: 2
    lenient: true
    fields: [counted: {type: utf8, count: u8}, fixed: {type: ascii, count: 3}, ended: utf16be]
  Lists: {from: server, frame: main, opcode: 3, lenient: true, fields: [items: {list: Item, count: u8}, ended: {list: u16, until: {u16: 0}}]}
  Some: {from: server, frame: main, opcode: 4, fields: [first: Item, items: {list: Loose, count: u8}]}
  Unsized: {from: server, frame: open, opcode: 5, fields: [name: {type: ascii, lenient: true}]}
