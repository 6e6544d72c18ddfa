pktgen: 1
protocol: constructs
context: {client: {type: version, default: 7.0}}
frames:
  bare: [id: {type: u8, role: opcode}]
  sized: [id: {type: u8, role: opcode}, length: {type: u8, role: length}]
  sub: [id: {type: u8, const: 0xBF}, length: {type: u8, role: length}, sub: {type: u8, role: opcode}]
  deep: [id: {type: u8, const: 0xBF}, length: {type: u8, role: length}, sub: {type: u8, const: 6}, action: {type: u8, role: opcode}]
  body: [id: {type: u8, role: opcode}, sequence: u8, length: {type: u16, role: length, offset: -4, endian: little}]
enums:
  Layer: {type: u8, values: {hand: 0, head: 1}}
flags:
  Style: {type: u32, values: {bold: 1, wide: 2}}
packets:
  Numbers:
    from: server
    frame: bare
    opcode: 1
    fields: [a: i8, b: {type: u16, endian: little}, c: i64, d: f32, e: {type: f64, endian: little, min: 0}, f: bool]
  Stored:
    from: server
    frame: bare
    opcode: 2
    fields:
      - text: {type: u32, stored: u16, offset: -3000000}
      - layer: {type: Layer, offset: 1}
      - style: {type: Style, stored: u8}
      - on: {type: bool, stored: u16}
  Texts:
    from: server
    frame: bare
    opcode: 3
    fields:
      - fixed: {type: cp1251, count: 3}
      - counted: {type: utf16le, count: u8, unit: bytes, nul: true}
      - line: {type: cp1252, until: {u16: 0x0D0A}}
      - ended: utf16be
  Lists:
    from: server
    frame: bare
    opcode: 4
    fields:
      - n: u8
      - pair: {list: u8, count: 2}
      - apart: {list: {type: ascii, count: u8}, count: n, sentinel: {all: 255}}
      - ended: {list: u16, until: {u8: 0}}
  Packed: {from: server, frame: bare, opcode: 5, fields: [words: {list: u12, count: u12}]}
  Word:
    from: server
    frame: bare
    opcode: 6
    fields:
      - split: {type: u32, endian: little}
        into:
          - delta: {type: i8, mask: 0x0000000F}
          - size: {type: u16, mask: [0x000000F0, 0x0000FF00]}
          - n: {type: u8, mask: 0x00030000}
          - _: {mask: 0x7FFC0000, const: 1}
          - last: {type: bool, mask: 0x80000000}
      - data: {type: bytes, count: n}
  Block:
    from: server
    frame: bare
    opcode: 7
    fields:
      - size: u8
        fields: [a: u8, b: {type: u16, optional: true}, c: {type: u8, optional: true}]
      - after: u8
  Zipped:
    from: server
    frame: sized
    opcode: 8
    fields:
      - {zlib: u8, max: 8, omitEmpty: true, fields: [text: {type: ascii, until: end}]}
  Versioned:
    from: server
    frame: bare
    opcode: 9
    fields:
      - {if: client >= 5.0, then: [], else: error}
      - {if: client >= 6.0, then: [hue: u16, grid: u8], else: [hue: {type: u16, stored: u8}]}
  Holder: {from: server, frame: sized, opcode: 10, fields: [items: {list: Lenient, until: end}]}
  Lenient: {from: server, frame: sized, opcode: 11, trailing: ignore, fields: [a: u8]}
  Numbered: {from: client, frame: body, opcode: 12, fields: [{if: sequence == 1, then: [first: u8]}]}
  Invite: {from: server, frame: deep, opcode: 1}
  Party: {from: server, frame: sub, opcode: 6, fields: [data: {type: bytes, until: end}]}
  Unknown: {from: server, frame: sub, opcode: else, fields: [data: {type: bytes, until: end}]}
  Either: {from: client, frame: [sized, sub], opcode: {sized: 13, sub: 14}}
