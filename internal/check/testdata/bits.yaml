pktgen: 1
protocol: bits
maxSize: 0
frames:
  main: [id: {type: u8, role: opcode}]
  odd: [id: {type: u4, role: opcode}, scale: {type: f32, stored: u8, step: 1}]
enums:
  Team: {type: u2, values: {red: 0, blue: 4}}
structs:
  Small: {fields: [a: u3]}
  Wordy: {fields: [n: {type: u32, stored: varint}]}
  Torn: {fields: [a: u3, b: {type: u16, endian: little}, _: {type: pad, count: 1}]}
  Empty: {fields: [only: {type: u8, min: 3, max: 3}]}
  Twice: {fields: [long: bool, {if: long, then: [n: u16], else: [n: {type: u16, max: 9}]}]}
  Named: {fields: [x: u8, xChanged: u8]}
  Taken: {fields: [x: u8]}
  TakenChanges: {fields: [x: u8]}
  Tree: {bits: lsb, fields: [next: {list: {changes: Tree}, count: u1}]}
  Rest: {fields: [data: {type: bytes, until: end}]}
  Steps:
    fields:
      - a: {type: f32, step: 1}
      - b: {type: f32, step: 0, min: 0, max: 1}
      - c: {type: f32, step: 5, min: 0, max: 1}
      - d: {type: f64, step: 1e-20, min: 0, max: 1}
      - e: {type: f32, stored: i8, step: 0.5, max: 64}
      - f: {type: f32, stored: i8}
      - g: {type: f32, near: 4}
      - h: {type: u8, near: 1}
      - i: {type: u8, step: 2}
      - j: {type: f32, stored: u8, step: 1, const: 1}
      - k: {type: u12, endian: little}
packets:
  Outside: {from: client, frame: main, opcode: 1, fields: [a: i12]}
  Held: {from: client, frame: main, opcode: 2, fields: [small: {list: Small, count: u8}]}
  Counted: {from: client, frame: main, opcode: 3, fields: [name: {type: utf8, count: u5}]}
  Loose: {from: client, frame: main, opcode: 4, fields: [small: {changes: Small}]}
  Inside:
    from: client
    frame: main
    opcode: 5
    fields:
      - bits: low
        fields:
          - wordy: Wordy
          - _: {type: pad, count: 3}
          - {split: u8, into: [all: {mask: 0xFF}]}
          - {size: u8, fields: [sized: u8]}
          - open: {list: u8, until: {u8: 0}}
          - gone: {list: u8, count: u8, sentinel: {none: 255}}
          - late: {type: u8, optional: true}
  Changes:
    from: client
    frame: main
    opcode: 6
    bits: msb
    fields: [a: {changes: u8}, b: {changes: Twice}, c: {changes: Named}, d: {changes: Taken}, e: {changes: Rest}, f: {changes: Outside}]
  Nothing: {from: client, frame: main, opcode: 7, bits: lsb, fields: [all: {list: Empty, count: u32}]}
  Large: {from: client, frame: main, opcode: 8, maxSize: 4, fields: [a: u32]}
