pktgen: 1
protocol: varints
endian: little
enums:
  State: {type: u8, values: {hello: 0, play: 1, gone: 2}}
context:
  state: {type: State, default: hello}
types:
  VarInt: {type: i32, stored: varint}
frames:
  main:
    - length: {type: varint, role: length, of: rest}
    - id: {type: u32, stored: varint, role: opcode}
structs:
  Info: {fields: [flags: u8]}
  Node:
    maxDepth: 3
    fields:
      - n: u8
      - big: bool
      - left: {list: Node, count: u8}
      - {if: big, then: [extra: u8]}
      - right: {list: Node, count: n}
packets:
  Hello: {from: client, opcode: 0, when: state == hello, fields: [version: VarInt, host: {type: utf8, count: varint}]}
  Play: {from: client, opcode: 0, when: state == play}
  Numbers:
    from: server
    opcode: 300
    fields:
      - small: {type: u8, stored: varint}
      - zig: {type: i16, stored: zigzag}
      - wide: {type: u64, stored: varint}
      - _: {type: VarInt, const: 1}
  Odd: {from: server, opcode: 1, fields: [a: u24, b: i24, c: {type: u48, endian: big}]}
  Tree: {from: server, opcode: 2, fields: [root: Node]}
  Reads:
    from: server
    opcode: 3
    fields:
      - first: Info
      - second: Info
      - {if: first.flags & 1, then: [a: u8]}
      - more: {type: u8, optional: true}
      - {if: more == 7, then: [b: u8]}
