pktgen: 1
protocol: vault
doc: Every construct of a binary schema in format 1.
encoding: binary
endian: big
trailing: error

context:
  client: {type: version, default: 7.0.61.0, doc: The version of the peer.}
  verbose: {type: bool, default: false}
  era: {type: Era, default: modern}

frames:
  fixed:
    - id: {type: u8, role: opcode}
  sized:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}
  sub:
    doc: Sub-commands.
    fields:
      - id: {type: u8, const: 0xBF}
      - length: {type: u16, role: length}
      - command: {type: u16, role: opcode}
  legacy:
    - id: {type: u8, const: 0xFC}
    - length: {type: u16, role: length, offset: -3}
    - command: {type: u16, role: opcode}
  stamped:
    - id: {type: u8, const: 0xF0}
    - length: {type: u16, role: length}
    - _: {type: pad, count: 1}
    - command: {type: u8, role: opcode}
    - sequence: u8

enums:
  Era: {type: u8, values: {classic: 0, modern: 1}}
  Shape:
    type: u16
    values:
      circle: 0
      square: {value: 1, doc: Four equal sides.}
      AUTO_FIT: 0b10
flags:
  Style: {type: u16, values: {bold: 0x1, italic: 0x2, fancy: 0x3, hidden: 0x8000}}

structs:
  Point:
    fields:
      - x: i16
      - y: i16

packets:
  Ping:
    from: both
    frame: fixed
    opcode: 0x73
    fields:
      - sequenceId: u8
    examples:
      - {name: both forms, bytes: 73 05, value: {sequenceId: 5}}
      - {name: bytes alone, bytes: 73 06}
      - {name: a value alone, value: {sequenceId: 7}}

  Bye: {from: server, frame: fixed, opcode: 0x74}

  Numbers:
    from: server
    frame: sized
    opcode: 1
    fields:
      - percent: {type: u8, min: 1, max: 100}
      - port: {type: u16, endian: little}
      - serial: u32
      - big: u64
      - tiny: i8
      - short: i16
      - int: i32
      - long: i64
      - ratio: {type: f32, min: -1, max: 1}
      - exact: f64
      - type: bool
      - wide: {type: bool, stored: u32}
      - shape: {type: Shape, stored: u8}
      - style: Style
      - cliloc: {type: u32, stored: u16, offset: -3_000_000}
      - version: {type: u8, const: 2}
      - _: {type: bytes, const: CA FE}
      - _: {type: ascii, count: 2, const: PK}
      - _: {type: pad, count: 2}
      - цвет: u16

  Texts:
    from: server
    frame: sized
    opcode: 2
    fields:
      - plain: ascii
      - russian: {type: cp1251, count: 4}
      - western: {type: cp1252, count: u8, nul: true}
      - line: {type: utf8, until: {u8: 0x0A}}
      - big: {type: utf16be, count: u8, unit: bytes}
      - little: {type: utf16le, until: end, nul: true}

  Lists:
    from: server
    frame: sized
    opcode: 3
    fields:
      - pointCount: u8
      - corner: Point
      - points: {list: Point, count: pointCount}
      - pair: {list: u8, count: 2}
      - rows: {list: {list: u8, count: u8}, count: {type: u16, endian: little, offset: 1, min: 1, max: 9}}
      - serials: {list: u32, until: {u32: 0}}
      - removed: {list: u16, count: u16, sentinel: {clearAll: 0xFFFF}}
      - keywords: {list: u12, count: u12}
      - pings: {list: Ping, count: u8}
      - rest: {type: bytes, until: end}

  Branches:
    from: server
    frame: sized
    opcode: 4
    fields:
      - shape: Shape
      - style: Style
      - low: u8
      - high: u8
      - named: bool
      - if: named and not (style & hidden)
        then:
          - name: ascii
      - if: shape == circle or low > high
        then:
          - size: u16
        else:
          - size: {type: u16, stored: u8}
      - if: shape != Shape.AUTO_FIT and low <= 200 and high < 250
        then:
          - depth: u8
        else: error
      - marks:
          list: Mark
          count: u8
          fields:
            - switch: shape
              cases:
                circle:
                  - radius: u8
                1, 3:
                  - side: u16
      - extra:
          type: Extra
          fields:
            - switch: low
              cases:
                0:
                  - reason: u8
              else: []
      - if: client >= 6.0.1.7
        then:
          - slot: u8
      - if: verbose or era == classic
        then:
          - note: u8
    examples:
      - name: an old client
        context: {client: 5.0.0a, verbose: true}
        bytes: 04 000F 0000 0000 01 02 00 0009 03 00 2A
        value: {low: 1, high: 2, size: 9, depth: 3, note: 42}

  Word:
    from: server
    frame: sized
    opcode: 5
    fields:
      - split: u32
        endian: little
        into:
          - shape: {type: Shape, mask: 0x0000000F}
          - running: {type: bool, mask: 0x00000010}
          - _: {type: pad, mask: 0x00000060}
          - _: {type: u8, const: 1, mask: 0x00000080}
          - dataSize: {type: u8, mask: 0x0000FF00}
          - swapped: {type: u16, mask: [0x00FF0000, 0xFF000000]}
      - data: {type: bytes, count: dataSize}

  Blocks:
    from: server
    frame: sized
    opcode: 6
    fields:
      - bodySize: u8
      - inflatedSize: u16
      - size: u8
        fields:
          - title: {type: ascii, until: end}
      - size: bodySize
        fields:
          - zlib: u32
            max: 1024
            omitEmpty: true
            fields:
              - lines: {list: ascii, until: end}
      - zlib: inflatedSize
        fields:
          - layout: ascii

  Hello:
    from: both
    frame: [sub, legacy]
    opcode: {sub: 1, legacy: 0xA001}
    fields:
      - build: u16

  Other:
    from: server
    frame: sub
    opcode: else
    fields:
      - data: {type: bytes, until: end}

  Stamp: {from: server, frame: stamped, opcode: 1}

  Walk:
    from: client
    frame: sized
    opcode: 7
    trailing: ignore
    fields:
      - to: Point
      - speed: {type: u8, optional: true}
      - mount: {type: u32, optional: true}
