pktgen: 1
protocol: heavy
maxMemory: 4194304
frames:
  sized: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
  bare: [id: {type: u8, role: opcode}]
structs:
  Blob: {fields: [data: {type: bytes, count: u8}]}
  Row: {fields: [name: utf8, cells: {list: u8, count: u8}]}
  Tree: {maxDepth: 1000, fields: [children: {list: Tree, count: u8}]}
  Pin: {fields: [pin: {type: u8, secret: true}]}
  Code: {fields: [a: {type: u8, secret: true}, b: {type: u8, secret: true}, c: {type: u8, secret: true}]}
packets:
  Blobs: {from: server, frame: sized, opcode: 1, fields: [blobs: {list: Blob, count: u32}]}
  Rows: {from: server, frame: sized, opcode: 2, fields: [rows: {list: Row, until: end}]}
  Packed:
    from: server
    frame: sized
    opcode: 3
    fields:
      - zlib: u32
        fields: [data: {type: bytes, until: end}]
  Forest: {from: server, frame: bare, opcode: 4, fields: [root: Tree]}
  Table: {from: server, frame: bare, opcode: 5, fields: [title: utf8, rows: {list: Row, count: u16}]}
  Measured:
    from: server
    frame: bare
    opcode: 6
    fields:
      - rows: {list: Row, count: u16}
      - marks: {list: u8, count: len(rows)}
  Pins: {from: server, frame: sized, opcode: 7, fields: [pins: {list: Pin, count: u32}]}
  Codes: {from: server, frame: sized, opcode: 8, fields: [codes: {list: Code, count: u32}]}
