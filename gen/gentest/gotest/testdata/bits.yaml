# Bits blocks and steps that random schemas seldom have.
pktgen: 1
protocol: bits
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  bare: [id: {type: u8, role: opcode}]
types:
  u33: u8
enums:
  Ends: {type: i64, closed: true, values: {least: -9223372036854775808, most: 9223372036854775807}}
  Single: {type: u8, closed: true, values: {zero: 0}}
flags:
  Two: {type: u8, closed: true, values: {a: 1, b: 2}}
structs:
  i5: {fields: [x: bool]}
  Odd: {fields: [evens: {list: Even, count: u8}]}
  Even: {fields: [x: u3, odds: {list: Odd, count: u2}]}
  Both: {fields: [v: bool, {bits: lsb, fields: [inner: {list: Both, count: u2}]}, outer: {list: Both, count: u8}]}
  Nothing: {bits: lsb, fields: []}
packets:
  OwnNames: {from: server, frame: main, opcode: 1, fields: [a: i5, b: u33, {bits: msb, fields: [c: i5, d: u33, e: {type: u64, stored: u33}]}]}
  Trees: {from: server, frame: bare, opcode: 2, fields: [both: Both, {bits: msb, fields: [odd: Odd]}]}
  NoBits:
    from: server
    frame: bare
    opcode: 3
    fields:
      - {bits: lsb, fields: []}
      - nothing: Nothing
      - bits: lsb
        fields: [a: {list: u7, count: {type: u8, min: 3, max: 3}}, b: {type: utf8, count: {type: u8, max: 0}}, c: Single, d: Nothing, e: bool]
  Closed:
    from: server
    frame: main
    opcode: 4
    bits: msb
    fields:
      - a: Ends
      - b: {type: Ends, min: most}
      - _: {type: Ends, const: least}
      - c: {type: Two, min: 2}
      - d: {type: Two, offset: 3}
      - e: {type: bool, stored: i2}
      - f: {type: bool, stored: u64}
  Arms:
    from: server
    frame: main
    opcode: 5
    fields:
      - k: bool
      - if: k
        then: [{bits: lsb, fields: [a: i5, b: {type: u8, max: 3}]}]
        else: [a: i5, b: {type: u8, max: 3}]
      - packed: {list: {type: u3, min: 2, max: 3}, count: {type: u4, max: 2}}
      - more: {type: u8, optional: true}
      - {if: more, then: [{bits: lsb, fields: [c: u3]}]}
  BranchAfterText:
    from: server
    frame: bare
    opcode: 6
    bits: lsb
    fields: [k: bool, a: {type: ascii, count: 3}, {if: k, then: [b: u4]}, c: {type: ascii, count: u2}, d: {type: bytes, count: u2}, e: u3]
  Extremes:
    from: server
    frame: main
    opcode: 7
    fields:
      - tiny: {type: f64, step: 5e-324, stored: i8}
      - tinier: {type: f32, step: 1e-60, stored: i8}
      - huge: {type: f64, step: 1e308, stored: i64}
      - huger: {type: f32, step: 1e300, stored: i8}
      - past: {type: f64, step: 1e308, min: 0, max: 1.7e308}
      - pastSingle: {type: f32, step: 2e38, min: 0, max: 3.4e38, clamp: true}
      - one: {type: f64, step: 1, stored: i8, min: 0.2, max: 0.2}
      - last: {type: f32, step: 1, stored: u8, min: 255.4}
      - little: {list: {type: f32, step: 1, stored: u16}, count: 2, endian: little}
      - ended: {list: {type: f32, step: 1, min: 0, max: 9}, until: {u8: 9}}
  Small: {from: server, frame: main, opcode: 8, maxSize: 4, fields: [text: utf8]}
  Holder: {from: server, frame: bare, opcode: 9, fields: [small: Small]}
  Never: {from: server, frame: bare, opcode: 10, maxSize: 5, fields: [k: bool, {if: k, then: [a: u64]}, {if: not k, then: [b: u64]}]}
