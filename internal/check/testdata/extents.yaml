pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  bare: [tag: {type: u8, const: 0xFF}, id: {type: u8, role: opcode}]
structs:
  Empty: {fields: []}
  Open: {fields: [a: u8, rest: {type: bytes, until: end}]}
  Loop: {fields: [next: {list: Round, count: 2}]}
  Round: {fields: [back: Loop]}
  Lists:
    fields:
      - a: {list: u8}
      - b: bytes
      - c: {list: u8, count: u8, until: end}
      - d: {list: u8, count: i8}
      - e: {list: u8, count: 0}
      - f: {list: u8, count: 65536}
      - g: {list: Empty, count: u8}
      - h: {list: Open, count: u8}
      - i: {list: u8, until: {u16: 0}}
      - j: {list: u8, until: {u8: 256}}
      - k: {list: u8, until: zero}
      - l: {list: u12, until: end}
      - m: {list: u8, count: u12}
      - n: {list: u8, count: ushort}
      - o: {list: {type: u8, optional: true}, count: u8}
      - p: {type: utf16be, until: {u8: 10}}
      - q: {type: utf16be, count: 3, unit: bytes}
      - r: {type: ascii, nul: true}
      - s: {type: pad}
      - t: {list: u8, count: u8, sentinel: {all: 256}}
      - u: {list: u8, count: 3, sentinel: {none: 1}}
      - v: {type: ascii, count: 2, const: abc}
      - w: {type: u8, min: 5, max: 4}
      - x: {type: u8, max: 256}
      - y: {type: u64, offset: 1}
      - z: {type: f32, max: Infinity}
  Counts:
    fields:
      - on: bool
      - twice: u8
      - a: {list: u8, count: twice}
      - b: {list: u8, count: twice, sentinel: {none: 255}}
      - some: u8
      - {if: on, then: [c: {list: u8, count: some}]}
      - signed: i8
      - d: {list: u8, count: signed}
      - e: {list: u8, count: nowhere}
      - outer: u8
      - f: {list: Inner, count: u8, fields: [g: {type: bytes, count: outer}]}
      - {if: on, then: [inside: u8], else: [inside: u8]}
      - h: {list: u8, count: f}
      - i: Inner
      - last: u8
      - j: {type: ascii, count: last, optional: true}
  Words:
    fields:
      - {split: u8, into: [a: {type: u8, mask: 0x0F}]}
      - {split: u8, into: [b: {type: u8, mask: 0x05}]}
      - {split: u8, into: [c: {type: u8, mask: 0xFF}, d: {type: bool, mask: 0x01}]}
      - {split: u8, into: [e: {type: bool, mask: 0xFF}]}
      - {split: u16, into: [f: {type: u8, mask: 0xFFFF}]}
      - {split: u8, into: [g: {type: u8, mask: 0x100}]}
      - {split: i8, into: [h: {type: ascii, mask: 0xFF}]}
      - {split: u8, into: [i: u8]}
      - {split: u8, into: [_: {mask: 0xF0, const: 0xF0}, _: {mask: 0x0F}]}
packets:
  AfterEnd: {from: server, frame: main, opcode: 1, fields: [a: Open, b: u8]}
  AfterOptional: {from: server, frame: main, opcode: 2, fields: [a: {type: u8, optional: true}, b: u8]}
  AfterBranch: {from: server, frame: main, opcode: 3, fields: [a: bool, {if: a, then: [b: {type: ascii, until: end}]}, c: u8]}
  EmptyOptional: {from: server, frame: main, opcode: 4, fields: [a: {type: bytes, until: end, optional: true}]}
  NoLength: {from: server, frame: bare, opcode: 5, fields: [a: {type: u8, optional: true}]}
  AfterZlib: {from: server, frame: main, opcode: 6, fields: [{zlib: u32, fields: [a: u8]}, b: u8]}
  TwoZlibs: {from: server, frame: main, opcode: 7, fields: [{zlib: u32, fields: [{zlib: u32, fields: [a: u8]}]}]}
  Huge: {from: server, frame: main, opcode: 8, fields: [a: {type: bytes, count: 65535}]}
  Itself: {from: server, frame: main, opcode: 9, fields: [a: {list: Itself, count: u8}]}
  Tight: {from: server, frame: main, opcode: 10, fields: [{zlib: u32, max: 2, fields: [a: u32]}]}
