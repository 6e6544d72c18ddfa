# Numbers at the widths where JavaScript changes its ways: 31 and 32 bits for its operators, 53 for a number.
pktgen: 1
protocol: numbers
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
  bare: [id: {type: u8, role: opcode}]
  long: [mark: {type: u8, const: 0xFF}, id: {type: u64, role: opcode}, length: {type: u64, role: length}]
context:
  seed: {type: u64, default: 0}
  span: {type: u32, default: 1}
flags:
  Top: {type: u32, closed: true, values: {low: 1, high: 0x80000000}}
  Wide: {type: u64, closed: true, values: {low: 1, middle: 0x80000000, high: 0x8000000000000000}}
structs:
  Counter:
    fields:
      - a: {type: u32, near: 8}
      - b: {type: u48, near: 34}
      - c: {type: u64, near: 60}
      - d: {type: i64, near: 8}
      - top: Top
      - {if: top & high, then: [e: u64, f: {list: u8, count: 2}, id: guid]}
packets:
  Words:
    from: both
    frame: bare
    opcode: 1
    fields: [a: u32, b: i32, c: i24, d: u40, e: u48, f: u56, g: u64, h: i64, i: {type: u48, endian: little}, j: {type: u56, endian: little}]
  Varints:
    from: both
    frame: bare
    opcode: 2
    fields:
      - a: {type: u32, stored: varint}
      - b: {type: i32, stored: varint}
      - c: {type: i32, stored: zigzag}
      - d: {type: u64, stored: varint}
      - e: {type: i64, stored: zigzag}
      - f: {type: u48, stored: varint}
      - g: {type: u64, stored: u8}
      - h: {type: u8, stored: u64}
  Bits:
    from: both
    frame: bare
    opcode: 3
    fields:
      - {bits: lsb, fields: [a: u1, b: u31, c: u32, d: i32, e: u33, f: i33, g: u53, h: i54, i: u54, j: u64]}
      - {bits: msb, fields: [k: u3, l: u31, m: u32, n: i32, o: u33, p: i33, q: u53, r: i54, s: u54, t: i64]}
  Masks:
    from: both
    frame: main
    opcode: 4
    fields:
      - top: Top
      - wide: Wide
      - n: u48
      - {if: top & high, then: [a: u8]}
      - {if: wide & middle, then: [b: u8]}
      - {if: wide & high, then: [c: u8]}
      - {if: n & 0x800000000000, then: [d: u8]}
      - {if: n & 0x80000000 == 0x80000000, then: [e: u8]}
  Formulas:
    from: both
    frame: bare
    opcode: 5
    fields:
      - a: u32
      - b: i32
      - c: u48
      - by: {type: u8, max: 70}
      - product: {type: i64, is: a * b}
      - square: {type: u64, is: a * a}
      - or: {type: u32, is: a | 0x80000000}
      - xor: {type: i64, is: a ^ b}
      - and: {type: u48, is: c & b}
      - down: {type: i32, is: b >> by}
      - wideDown: {type: u48, is: c >> by}
      - up: {type: u64, is: (a & 1) << by}
      - quotient: {type: i32, is: b / 7}
      - remainder: {type: i32, is: b % -7}
      - bits: {type: u8, is: ones(c) + ones(b)}
      - rest: {type: bytes, count: (c * 64 + a) % 3}
  Counts:
    from: both
    frame: long
    opcode: 0xFFFFFFFFFFFFFFFE
    fields: [a: {type: bytes, count: u64}, b: {list: u64, count: u48}, c: {type: utf16le, count: {type: u64, stored: varint}}]
  Reseed:
    from: both
    frame: long
    opcode: 0xFFFFFFFFFFFFFFFF
    sets: {seed: seed ^ salt, span: span + more}
    fields: [salt: u64, more: u32, {if: seed > 9007199254740992, then: [late: u8]}]
  Count: {from: server, frame: main, opcode: 6, bits: lsb, fields: [counter: {changes: Counter}]}
  Whole: {from: server, frame: main, opcode: 7, bits: msb, fields: [counter: Counter]}
