pktgen: 1
protocol: binarytest
doc: It is generated for the tests of streams, trees and the memory budget.
maxMemory: 1 MiB

enums:
  State: {type: u8, values: {login: 0, play: 1}}
context:
  state: {type: State, default: login}

frames:
  bare: [tag: {type: u8, const: 0xB0}, id: {type: u8, role: opcode}]
  checked:
    fields:
      - tag: {type: u8, const: 0xC0}
      - length: {type: u32, stored: varint, role: length, of: rest}
      - id: {type: u32, stored: varint, role: opcode}
    trailer:
      - crc: {type: u16, checksum: crc16-modbus}

structs:
  Node:
    maxDepth: 8
    fields:
      - weight: {type: i32, stored: zigzag}
      - children: {list: Node, count: varint}
  Row:
    fields:
      - info: {type: Info, fields: [wide: bool]}
      - {if: info.wide, then: [cells: {list: ascii, until: {u8: 0xFF}}], else: [cell: u24]}
  Chunk:
    fields:
      - size: u16
        fields:
          - zlib: u32
            fields: [names: {list: ascii, count: u32}]

packets:
  Names: {from: client, frame: bare, opcode: 1, fields: [names: {list: ascii, count: u32}, note: utf16le]}
  Table: {from: client, frame: bare, opcode: 2, fields: [rows: {list: Row, count: varint}]}
  Tree: {from: client, frame: bare, opcode: 3, fields: [root: Node]}
  Marks:
    from: client
    frame: bare
    opcode: 4
    fields:
      - if: state == login
        then: [words: {list: ascii, count: u8}]
        else: [lists: {list: {list: u16, count: u8}, count: u8}]
  Packed:
    from: client
    frame: bare
    opcode: 5
    fields:
      - size: u8
        fields:
          - {zlib: u8, fields: [named: bool]}
      - {if: named, then: [name: ascii]}

  Login:
    from: client
    frame: checked
    opcode: 0
    when: state == login
    fields: [name: {type: utf8, count: varint}]
  Move: {from: client, frame: checked, opcode: 0, when: state == play, fields: [x: i24]}
  Blob: {from: both, frame: checked, opcode: 300, fields: [data: {type: bytes, until: end}]}
  Chunks: {from: client, frame: checked, opcode: 1, fields: [chunks: {list: Chunk, count: u8}]}
  Chat: {from: client, frame: checked, opcode: 2, lenient: true, fields: [text: ascii, hue: u16]}
  Nest:
    from: client
    frame: checked
    opcode: 3
    fields:
      - outer: {type: u32, stored: varint}
      - inner: {type: u16, stored: varint}
      - size: outer
        fields:
          - size: varint
            fields: [data: {type: bytes, count: inner}]
