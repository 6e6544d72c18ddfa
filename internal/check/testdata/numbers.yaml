pktgen: 1
protocol: numbers
endian: little
maxMemory: lots
types:
  VarInt: {type: i32, stored: varint}
  Self: {list: Self, count: u8}
  Ping: {type: Pong}
  Pong: Ping
  Placed: {type: u8, role: opcode}
  Unused: {type: u8, max: 300}
  Endless: bytes
  Point: u8
enums:
  Wide: {type: u24, values: {tooBig: 0x1000000}}
  Floating: {type: f32, values: {}}
structs:
  Point: {fields: []}
  Wrong:
    fields:
      - a: varint
      - b: {type: u32, stored: zigzag}
      - c: {type: u32, stored: varnit}
      - d: {type: VarInt, endian: big}
      - e: {type: utf8, count: {type: i32, stored: zigzag}}
      - f: {list: u4, count: varint}
      - g: {list: u24, count: u8}
      - h: {type: u48, offset: 1}
      - i: {type: i24, max: 0x800000}
      - j: {type: VarInt, fields: []}
      - k: timestamp
      - l: {list: {type: u8, lenient: true}, count: u8}
      - m: {type: bytes, until: {u24: 0}}
      - n: Self
