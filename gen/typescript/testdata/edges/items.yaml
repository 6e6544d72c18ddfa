# An encoder writes a list's small items of one size in place, so here is one with each kind of field.
pktgen: 1
protocol: items
context: {old: {type: bool, default: false}}
frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}
types:
  Shifted: {type: u8, max: 200, wire: [digit: {type: u8, is: value + 1}], value: digit - 1}
enums:
  Kind: {type: u8, closed: true, values: {a: 1, b: 3}}
structs:
  Hashed: {fields: [hash: {type: bytes, count: 5}, _: {type: pad, count: 20}, _: {type: u16, const: 7}]}
  Named: {fields: [name: {type: ascii, count: 4}, who: guid, wide: u56, odd: i24]}
  Split: {fields: [{split: u16, into: [on: {type: bool, mask: 0x8000}, rest: {type: i16, mask: 0x7FFF}]}]}
  Sums: {fields: [sum: {type: u8, is: a + b}, a: u8, b: {type: u8, max: 9}, shifted: Shifted]}
  Either: {fields: [kind: Kind, {if: kind == a, then: [x: u16], else: [y: i16]}]}
  Aged: {fields: [{if: old, then: [before: u8], else: [after: u8]}]}
  Floats: {fields: [single: f32, double: {type: f64, min: 0}, stepped: {type: f32, min: -1, max: 1, step: 0.25, clamp: true}]}
  Nothing: {fields: []}
  Outer: {fields: [inner: Hashed, nothing: Nothing, pin: {type: u16, max: 9999, secret: true}, hidden: {type: Sums, secret: true}, split: Split]}
  Small: {fields: [flag: bool, kind: Kind, level: {type: i8, min: -3, max: 3}, huge: u64]}
packets:
  Lists:
    from: server
    opcode: 1
    fields:
      - hashed: {list: Hashed, count: u8}
      - named: {list: Named, count: u8}
      - splits: {list: Split, count: 2}
      - sums: {list: Sums, count: varint}
      - eithers: {list: Either, count: u8}
      - aged: {list: Aged, count: u8}
      - floats: {list: Floats, count: u8}
      - outers: {list: Outer, count: u8}
      - grid: {list: {list: Hashed, count: 2}, count: u8}
      - keys: {list: {type: bytes, count: 3}, count: u8}
      - ended: {list: Hashed, until: {u8: 0}}
  Captures:
    from: server
    opcode: 2
    fields:
      - wide: bool
      - points: {list: Point, count: u8, fields: [{if: wide, then: [x: u8], else: [y: u8]}, z: {type: u8, is: wide}]}
  InBits:
    from: server
    opcode: 3
    bits: msb
    fields:
      - first: u3
      - small: {list: Small, count: u3}
      - sums: {list: Either, count: u3}
      - floats: {list: Floats, count: u3}
