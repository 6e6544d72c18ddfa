# Names and docs that are awkward in C#, and frames that a shard's loop cannot cut from a stream.
pktgen: 1
protocol: awkward
doc: "*/ /* <summary> & </b> \"quotes\" 'too' \\u000A Привет\r\n#error one\u0085#error two\u2028#error three\u2029#error four\0\u202E\uFFFF]]>"
context:
  default: {type: bool, default: true}
  toString: {type: u8, default: 1}
frames:
  plain:
    - id: {type: u8, role: opcode}
  short:
    - id: {type: u8, role: opcode}
    - length: {type: u8, role: length}
enums:
  Direction: {type: i64, doc: "a\u2028b <", values: {class: -9223372036854775808, Direction: {value: 0, doc: "&\u0085}"}, equals: 1}}
flags:
  Flags: {type: u64, values: {flags: 0x8000000000000000}}
structs:
  Object:
    fields: [equals: u8, getType: u8, toString: u8, getHashCode: u8, memberwiseClone: u8, referenceEquals: u8, finalize: u8]
  String:
    fields: [length: u8, string: ascii]
packets:
  Timer:
    from: both
    frame: short
    opcode: 1
    doc: "<param name=\"x\">\n*/"
    fields:
      - class: {type: Direction, doc: "</param>\u2029; <"}
      - state: Flags
      - ns: Object
      - packet: String
      - context: u8
      - URL: u8
      - if: default
        then: [event: u8]
  Other:
    from: client
    frame: plain
    opcode: 2
    fields:
      - text: {type: cp1251, count: u8}
    examples:
      - {name: "*/ \" \\ \u2028 {0} Привет", value: {text: "Привет \"\\"}}
  Register:
    from: client
    frame: plain
    opcode: 3
    fields:
      - if: toString > 1
        then: [w: u8]
  Header:
    from: both
    frame: plain
    opcode: 4
    fields:
      - value: u8
      - i: u8
      - r: {list: Row, count: 2, fields: [{if: value == 1 and i > 0, then: [k: u8]}, j: u8]}
  Привет:
    from: server
    frame: plain
    opcode: 5
    fields:
      - имя: {type: cp1252, count: u8}
