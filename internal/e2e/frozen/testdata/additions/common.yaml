pktgen: 1
protocol: common
types:
  VarInt: {type: i32, stored: varint}
  Text: {type: utf8, count: varint}
enums:
  State: {type: VarInt, values: {hello: 0, play: 1}}
  Side: {type: u24, values: {left: 1, right: 0x20000}}
context:
  state: {type: State, default: play}
structs:
  Info: {fields: [flags: u8]}
frames:
  main:
    - _: {type: u8, const: 1}
    - length: {type: VarInt, role: length, of: rest}
    - id: {type: VarInt, role: opcode}
packets:
  Old: {from: server, opcode: 1}
  Kept: {from: server, opcode: 9, fields: [n: u8]}
