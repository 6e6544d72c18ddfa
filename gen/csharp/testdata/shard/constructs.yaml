# The ways of framing and reading that the built-in schemas lack, in awkward combinations.
pktgen: 1
protocol: constructs
maxDepth: 5
enums:
  State: {type: u8, values: {hello: 0, play: 1}}
context:
  state: {type: State, default: hello}
frames:
  varints:
    - mark: {type: u8, const: 1}
    - length: {type: u32, stored: varint, role: length, of: rest}
    - id: {type: u32, stored: varint, role: opcode}
  counted:
    fields:
      - mark: {type: u8, const: 2}
      - sequence: {type: i32, stored: zigzag}
      - length: {type: u16, stored: varint, role: length}
      - id: {type: u8, role: opcode}
    trailer:
      - crc: {type: u32, checksum: crc32, from: id}
      - end: {type: u8, const: 0x7E}
  bare:
    fields:
      - mark: {type: u8, const: 3}
      - id: {type: u8, role: opcode}
    trailer:
      - crc: {type: u16, checksum: crc16-xmodem}
      - sum: {type: u8, checksum: sum8}
      - negated: {type: u16, checksum: sum16-negated}
      - inverted: {type: u8, checksum: sum8-inverted}
      - parity: {type: u8, checksum: xor8, from: id}
structs:
  Node:
    fields:
      - name: {type: utf8, count: varint}
      - children: {list: Node, count: varint}
  Info:
    fields: [flags: u8, label: ascii]
  Sloppy:
    fields:
      - a: u16
      - b: {type: ascii, count: 3}
packets:
  Hello: {from: both, frame: varints, opcode: 0, when: state == hello, fields: [version: {type: i32, stored: varint}, host: {type: utf8, count: varint}]}
  Move: {from: both, frame: varints, opcode: 0, when: state == play, fields: [x: i24, y: u40, z: u56, far: {type: i64, stored: zigzag}]}
  Tree: {from: both, frame: [varints, bare], opcode: 200, fields: [root: Node]}
  Shifts:
    from: both
    frame: counted
    opcode: 1
    salt: "35"
    fields:
      - size: varint
        fields:
          - data: {type: bytes, count: varint}
          - text: {type: utf16le, count: varint}
  Skimmed:
    from: both
    frame: bare
    opcode: 1
    fields:
      - info: Info
      - size: u8
        fields: [kind: u8, note: {type: cp1252, until: end}]
      - names: {list: ascii, count: u16}
      - infos: {list: Info, until: {u8: 0xFF}}
      - if: info.flags & 1 and kind > 3
        then: [extra: utf16be]
  Optional:
    from: both
    frame: varints
    opcode: 2
    fields:
      - first: u8
      - info: {type: Info, optional: true}
      - if: info.flags & 2
        then: [last: u32]
  Forgiving:
    from: both
    frame: varints
    opcode: 3
    lenient: true
    fields:
      - a: ascii
      - b: {type: utf8, count: u8}
      - c: utf16be
      - d: {type: u8, const: 9}
      - e: {list: Sloppy, count: u8}
      - f: {list: u16, until: {u16: 0}}
  Strict: {from: both, frame: bare, opcode: 2, fields: [s: Sloppy, t: {type: utf8, lenient: true}]}
