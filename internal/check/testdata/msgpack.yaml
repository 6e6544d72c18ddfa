pktgen: 1
protocol: test
encoding: msgpack
endian: little
frames: {}
structs:
  Vector: {value: true, fields: [x: {type: f32, default: 1}]}
  Fields:
    fields:
      - a: utf8
      - b: {list: u8, count: u8}
      - c: {type: u8, key: 1}
      - d: {type: u8, default: 256}
      - e: {type: u8, max: 5, default: 6}
      - f: {list: u8, default: [1]}
      - g: {type: string, default: null}
      - h: {map: f32, to: u8}
      - i: {map: string}
      - j: {type: u8, key: 5000}
      - k: {type: u8, const: 1}
      - {if: a, then: []}
      - l: Move
packets:
  Move: {from: client, opcode: 5}
  Shoot: {from: server, opcode: 5}
  Rest: {from: server, opcode: else}
  Framed: {from: server, opcode: 7, frame: main}
