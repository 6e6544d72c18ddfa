pktgen: 1
protocol: formulas
types:
  Short:
    type: u16
    max: 899
    wire:
      - lo: {type: u8, is: value % 30 + 1}
      - hi: {type: u8, is: 0xFE if value < 30 else value / 30 + 1}
    value: lo - 1 + (0 if hi == 0xFE else (hi - 1) * 30)
  Smart:
    type: u16
    max: 999
    wire:
      - first: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: first >= 128, then: [second: {type: u8, is: value & 0xFF}]}
    value: first if first < 128 else (first & 0x7F) << 8 | second
  Lossy: {type: u32, wire: [n: {type: u32, is: value - (value % 1000003 == 999983 and value > 1 << 31)}], value: n}
enums:
  Kind: {type: u8, values: {damage: 0, heal: 1, chain: 7}}
context:
  slots: {type: u8, default: 2, max: 9}
frames:
  main: [id: {type: u8, role: opcode}]
  sized: [mark: {type: u8, const: 0xEE}, length: {type: Smart, role: length, of: rest}, id: {type: Short, role: opcode}]
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal, chain: Chain}}
  Small: {tag: {type: u8, max: 1}, cases: {0: Heal, 1: Nothing}}
structs:
  Damage: {fields: [amount: Short]}
  Heal: {fields: [amount: {type: u8, max: 15}]}
  Nothing: {fields: []}
  Chain: {maxDepth: 2, fields: [next: {type: Effect, nullable: true}]}
packets:
  Grid: {from: server, frame: main, opcode: 1, fields: [width: i64, height: i64, cells: {list: u8, count: width * height}]}
  IdSet:
    from: server
    frame: main
    opcode: 2
    fields:
      - n: {type: u8, max: 3, is: 0 if len(name) > 0 else len(ids) + 1}
      - {if: n == 0, then: [name: utf8], else: [ids: {list: u16, count: n - 1}]}
  Shared:
    from: server
    frame: main
    opcode: 3
    fields: [n: u8, {if: n > 1, then: [more: u8]}, xs: {list: u8, count: n}, text: {type: utf16be, count: n}]
  Masked:
    from: server
    frame: main
    opcode: 4
    sets: {slots: len(values) * 4}
    fields: [mask: {list: u8, count: 2}, values: {list: u8, count: ones(mask)}, perSlot: {type: bytes, count: slots}]
  Ratio:
    from: server
    frame: main
    opcode: 5
    fields:
      - a: i8
      - b: {type: i8, nullable: true}
      - {switch: a / b, cases: {-4: [low: u8]}, else: []}
      - {split: u8, into: [negative: {type: bool, mask: 0x80, is: a < 0}, rest: {type: u8, mask: 0x7F, is: a % 5}]}
  Block: {from: server, frame: main, opcode: 6, fields: [words: u8, {size: words * 2, fields: [data: {type: bytes, until: end}]}]}
  Numbers: {from: server, frame: main, opcode: 7, fields: [a: Short, b: Smart, text: {type: ascii, count: Short}, end: {type: Short, const: 31}]}
  Effects: {from: server, frame: main, opcode: 8, fields: [effects: {list: Effect, count: u8}]}
  Tagged: {from: server, frame: main, opcode: 9, fields: [kind: Kind, between: u8, effect: {type: Effect, tag: kind}]}
  Alike: {from: server, frame: main, opcode: 10, fields: [kind: Kind, effects: {list: {type: Effect, tag: kind}, count: u8}]}
  Ids: {from: server, frame: main, opcode: 11, fields: [plain: guid, net: {type: guid, endian: little, nullable: true}]}
  Tight:
    from: server
    frame: main
    opcode: 12
    bits: msb
    fields: [n: {type: u3, is: len(smalls) / 2}, smalls: {list: Small, count: n * 2}, x: {type: u5, nullable: true}]
  Wide: {from: server, frame: main, opcode: 13, fields: [n: Lossy]}
  Framed: {from: server, frame: sized, opcode: 31, fields: [data: {type: bytes, until: end}]}
