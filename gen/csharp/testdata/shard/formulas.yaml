# Formulas, converted numbers, unions, nullable values and `sets`, with what C# could get wrong about each.
pktgen: 1
protocol: formulas
types:
  Short:
    type: u16
    max: 64008
    wire:
      - lo: {type: u8, is: value % 253 + 1}
      - hi: {type: u8, is: 0xFE if value < 253 else value / 253 + 1}
    value: (0 if lo == 0xFE else lo - 1) + (0 if hi == 0xFE else (hi - 1) * 253)
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
  Packed:
    type: u64
    wire:
      - mask: {type: u8, is: (value & 0xFF != 0) | (value >> 8 & 0xFFFFFF != 0) << 1 | (value >> 32 != 0) << 2}
      - {if: mask & 1, then: [b0: {type: u8, is: value & 0xFF}]}
      - {if: mask & 2, then: [b1: {type: u24, is: value >> 8 & 0xFFFFFF}]}
      - {if: mask & 4, then: [b2: {type: u32, is: value >> 32}]}
    value: b0 | b1 << 8 | b2 << 32
  Smart:
    type: u16
    max: 32767
    wire:
      - data: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: data >= 128, then: [end: {type: u8, is: value & 0xFF}]}
    value: data if data < 128 else (data & 0x7F) << 8 | end
  Signed:
    type: i16
    wire: [minus: {type: u8, max: 1, is: value < 0}, size: {type: u32, stored: varint, is: -value if value < 0 else value}]
    value: -size if minus else size
  Shifted: {type: u16, wire: [n: {type: u32, stored: varint, is: value + 100}], value: n - 100}
enums:
  State: {type: u8, values: {handshake: 0, status: 1, login: 2}}
  Kind: {type: Char, values: {damage: 0, heal: 1, chain: 2}}
flags:
  Has: {type: u8, values: {name: 1, id: 2}}
context:
  state: {type: State, default: handshake}
  slots: {type: u8, default: 2, max: 9}
  loud: {type: bool, default: false}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  smart: [mark: {type: u8, const: 0xFE}, length: {type: Smart, role: length, of: rest}, id: {type: Short, role: opcode}]
  late: [mark: {type: u8, const: 0xFD}, id: {type: Smart, role: opcode}, length: {type: Char, role: length, of: rest}]
  bare: [id: {type: u8, role: opcode}]
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal, chain: Chain}}
  Small: {tag: {type: u8, max: 1}, cases: {0: Heal, 1: Nothing}}
  IShape: {tag: i8, cases: {-1: Math, 0: Nothing, 1: Named, 2: Nullable, 7: Heal, 9: Group}}
  Payload: {cases: {1: Named, 2: Math}}
structs:
  Damage: {fields: [amount: Short]}
  Heal: {fields: [amount: u8, by: {type: guid, nullable: true}, formulasKind: u8]}
  Nothing: {fields: []}
  Chain: {fields: [first: Effect, next: {type: Chain, nullable: true}]}
  Math: {value: true, fields: [tag: i16, x: {type: f32, nullable: true}]}
  Named: {value: true, fields: [guid: guid, name: {type: utf8, count: u8}]}
  Nullable: {fields: [pin: {type: u16, nullable: true, secret: true}]}
  Group: {value: true, fields: [shapes: {list: IShape, count: u8, array: false}]}
  Grid: {fields: [width: u8, height: u8, cells: {list: u8, count: width * height}]}
  IdSet:
    fields:
      - n: {type: u32, stored: varint, is: 0 if len(name) > 0 else len(ids) + 1}
      - {if: n == 0, then: [name: utf8], else: [ids: {list: u16, count: n - 1}]}
  Unit:
    fields:
      - id: guid
      - hp: {type: u8, nullable: true}
      - name: {type: utf8, count: u8, nullable: true}
      - at: {type: Math, nullable: true}
      - last: {type: Heal, nullable: true}
      - small: Small
      - smalls: {list: {type: Small, nullable: true}, count: u8}
packets:
  Handshake: {from: client, frame: main, opcode: 0xE0, when: state == handshake, sets: {state: next}, fields: [next: State]}
  Ping: {from: client, frame: main, opcode: 0xE0, when: state == status, fields: [n: u8]}
  Resize: {from: both, frame: main, opcode: 0xE1, sets: {slots: slots + by, loud: slots > 3}, fields: [by: i8]}
  Cast:
    from: server
    frame: smart
    opcode: 1
    sets: {slots: slots + len(effects)}
    fields: [who: Packed, effects: {list: Effect, count: Char}, grid: Grid, set: IdSet, id: {type: guid, endian: little}]
    examples:
      - value:
          who: 0x1100000022
          effects: [Damage: {amount: 300}, Chain: {first: {Heal: {amount: 3}}}]
          grid: {width: 1, height: 2, cells: [1, 2]}
          set: {ids: [7]}
          id: 00112233-4455-6677-8899-aabbccddeeff
  Update:
    from: server
    frame: smart
    opcode: 300
    fields:
      - kind: Kind
      - has: {type: Has, is: (Has.name if len(name) else 0) | (Has.id if id else 0)}
      - n: u8
      - mask: {list: i32, count: u8}
      - values: {list: u8, count: ones(mask)}
      - {if: has & name, then: [name: {type: utf16le, count: u8}]}
      - {if: has & Has.id, then: [id: u16]}
      - {if: has & Has.id and id > 9, then: [far: bool]}
      - xs: {list: u8, count: n}
      - ys: {list: u8, count: n}
      - effect: {type: Effect, tag: kind}
      - perSlot: {type: bytes, count: slots}
      - format: {type: i32, nullable: true}
      - {switch: format % 3, cases: {1: [style: u8], 2: [other: u8]}, else: []}
  Tight:
    from: server
    frame: late
    opcode: 3
    bits: lsb
    fields:
      - n: {type: u3, is: len(smalls) / 2}
      - smalls: {list: Small, count: n * 2}
      - xs: {list: {type: u5, nullable: true}, count: u2}
      - shape: IShape
      - id: guid
  Sized:
    from: both
    frame: late
    opcode: 700
    fields: [{size: Shifted, fields: [n: Signed, text: {type: utf8, count: Smart}]}, asServer: {type: u8, is: len(text) & 7}]
  Arithmetic:
    from: both
    frame: main
    opcode: 0xE2
    fields:
      - a: i64
      - b: i64
      - u: u64
      - s: i8
      - c: bool
      - {if: a + b > 2 or a - b < 0, then: [sum: u8]}
      - {if: b != 0 and a / b > a % b, then: [quotient: u8]}
      - {if: s > 0 and (a >> s) ^ (u >> s & 0xFF) > 5, then: [shifted: u8]}
      - {if: 1 << (s & 63) > 0x7FFFFFFF, then: [wide: u8]}
      - {if: (2000000000 if c else 1) * (2 if s > 0 else 1) > 2000000000, then: [chosen: u8]}
  Products:
    from: both
    frame: main
    opcode: 0xE3
    fields: [a: i64, s: i8, u: u64, {if: a * s > 0 or u * 3 > 9, then: [x: u8]}, {if: a << s > 0, then: [y: u8]}]
  Nulls:
    from: both
    frame: bare
    opcode: 1
    fields:
      - text: {type: utf8, count: u8, nullable: true}
      - data: {type: bytes, count: 2, nullable: true}
      - list: {list: {type: Kind, nullable: true}, count: u8, nullable: true}
      - growable: {list: {type: Named, nullable: true}, count: u8, array: false, nullable: true}
      - flag: {type: bool, nullable: true}
      - shape: {type: IShape, nullable: true}
      - chain: {type: Chain, nullable: true}
      - kind: u8
      - payloads: {list: {type: Payload, tag: kind & 1 | 2 - (kind & 1) * 2}, count: u8}
  Measured:
    from: both
    frame: bare
    opcode: 2
    fields:
      - names: {list: utf8, count: u8}
      - key: {type: bytes, count: 2}
      - {size: u8, fields: [inner: u16]}
      - rows: {list: Row, count: 1, fields: [n: u8, cells: {list: u8, count: len(names) + len(key)}]}
  Boxed:
    from: both
    frame: bare
    opcode: 3
    fields:
      - {size: u8, fields: [n: {type: u8, is: len(items)}]}
      - gap: u16
      - items: {list: u16, count: n + 0}
  Moved: {from: server, frame: main, opcode: 0xE4, bits: lsb, fields: [unit: {changes: Unit}]}
