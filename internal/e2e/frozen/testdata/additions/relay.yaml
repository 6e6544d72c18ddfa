pktgen: 1
protocol: relay
import: [common.yaml]
maxDepth: 9
maxMemory: 2 MiB
enums:
  Mode: {type: u8, stored: varint, values: {slow: 1, fast: 200}}
structs:
  Info: {fields: [depth: u8]}
  Node: {maxDepth: 4, fields: [name: common.Text, kids: {list: Node, count: varint}]}
  Folder: {fields: [entries: {list: Entry, until: {u8: 0}}]}
  Entry: {fields: [kind: u8, folder: Folder]}
frames:
  bits:
    - _: {type: u8, const: 2}
    - split: u16
      into:
        - kind: {mask: 0xF000, role: opcode}
        - urgent: {type: bool, mask: 0x0800}
        - _: {mask: 0x0400, const: 1}
        - length: {mask: 0x03FF, role: length, of: body}
  checked:
    fields: [_: {type: u8, const: 3}, length: {type: u8, role: length, of: body}, id: {type: u24, role: opcode, endian: little}]
    trailer:
      - a: {type: u32, checksum: crc32}
      - b: {type: u32, checksum: crc32c, from: length}
      - c: {type: u16, checksum: crc16-modbus, endian: little, from: body}
      - d: {type: u16, checksum: crc16-xmodem}
      - e: {type: u16, checksum: crc16-ccitt-false}
      - f: {type: u16, checksum: crc16-mcrf4xx}
      - g: {type: u8, checksum: crc8}
      - h: {type: u8, checksum: sum8}
      - i: {type: u8, checksum: xor8}
      - j: {type: u24, checksum: {width: 24, poly: 0x864CFB, init: 0xB704CE, reflect: false, xorOut: 0}}
      - _: {type: u8, const: 0x0A}
packets:
  Greeting: {from: server, frame: common.main, opcode: 300, when: state == hello, fields: [next: common.State]}
  Numbers:
    from: server
    frame: common.main
    opcode: 300
    when: state == play
    fields:
      - negative: common.VarInt
      - small: {type: i64, stored: zigzag}
      - set: {type: bool, stored: varint}
      - mode: Mode
      - _: {type: u16, stored: varint, const: 500}
      - a: u24
      - b: {type: i24, endian: little}
      - c: u40
      - d: u48
      - e: u56
      - side: common.Side
      - {size: varint, fields: [data: {type: bytes, count: u24}]}
  Trees:
    from: server
    frame: common.main
    opcode: 1
    replaces: common.Old
    fields: [root: Node, folder: Folder]
  Conditions:
    from: both
    frame: bits
    opcode: 5
    fields:
      - theirs: common.Info
      - ours: Info
      - {if: urgent and theirs.flags & 1, then: [why: u8]}
      - extra: {type: u8, optional: true}
      - {if: extra & 0x80, then: [port: u16]}
  Sloppy:
    from: server
    frame: bits
    opcode: 6
    lenient: true
    fields: [name: ascii, level: u16]
  SloppyFields:
    from: server
    frame: bits
    opcode: 7
    fields:
      - n: {type: u8, lenient: true}
      - name: {type: utf8, count: n, lenient: true}
      - _: {type: u8, const: 7, lenient: true}
  Summed: {from: server, frame: checked, opcode: 0x010203, salt: "35", fields: [text: {type: ascii, until: end}]}
