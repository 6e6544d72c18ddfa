pktgen: 1
protocol: spells
types:
  Short:
    type: u16
    max: 64008
    wire:
      - lo: {type: u8, is: value % 253 + 1}
      - hi: {type: u8, is: 0xFE if value < 253 else value / 253 + 1}
    value: (0 if lo == 0xFE else lo - 1) + (0 if hi == 0xFE else (hi - 1) * 253)
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
  Smart:
    type: u16
    max: 32767
    wire:
      - first: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: first >= 128, then: [second: {type: u8, is: value & 0xFF}]}
    value: first if first < 128 else (first & 0x7F) << 8 | second
  Packed:
    type: u64
    wire:
      - {split: u8, into: [low: {type: bool, mask: 1, is: value & 0xFFFFFFFF != 0}, high: {type: bool, mask: 2, is: value >> 32 != 0}, _: {mask: 0xFC, const: 0}]}
      - {if: low, then: [a: {type: u32, stored: varint, is: value & 0xFFFFFFFF}]}
      - {if: high, then: [_: {type: u8, const: 7}, b: {type: u32, endian: little, is: value >> 32}]}
    value: a | b << 32
  Inverted: {type: i64, wire: [n: {type: i64, is: -1 - value}], value: -1 - n}
  Yes: {type: bool, wire: [letter: {type: u8, is: 89 if value else 78}], value: letter == 89}
enums:
  Kind: {type: Char, values: {damage: 0, heal: 1, chain: 2}}
context:
  slots: {type: u8, default: 2, max: 9}
frames:
  main: [length: {type: Smart, role: length, of: rest}, serial: Smart, id: {type: Short, role: opcode}]
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal, chain: Chain}}
  Small: {tag: {type: u8, max: 1}, cases: {0: Heal, 1: Nothing}}
  Far: {tag: i64, cases: {-1: Nothing, -0x7000000000000001: Damage}}
structs:
  Damage: {fields: [amount: Short]}
  Heal: {fields: [amount: u8, by: {type: guid, nullable: true}]}
  Nothing: {fields: []}
  Chain: {maxDepth: 3, fields: [first: Effect, next: {type: Chain, nullable: true}]}
  IdSet:
    fields:
      - n: {type: u32, stored: varint, is: 0 if len(name) > 0 else len(ids) + 1}
      - {if: n == 0, then: [name: utf8], else: [ids: {list: u16, count: n - 1}]}
packets:
  Numbers:
    from: client
    opcode: 300
    fields:
      - who: Packed
      - delta: Inverted
      - sure: Yes
      - angle: {type: f32, step: 0.5, min: 0, max: 360, stored: Short}
      - mark: {type: Smart, const: 200}
      - {size: Short, fields: [name: {type: ascii, count: Char}]}
      - late: {type: Smart, lenient: true}
    examples:
      - value: {serial: 1000, who: 0xFFFFFFFE00000081, delta: -0x7FFFFFFFFFFFFFFF, sure: true, angle: 300.5, name: ab, late: 129}
  Cast:
    from: server
    opcode: 1
    sets: {slots: slots + len(effects)}
    fields: [effects: {list: Effect, count: Char}, set: IdSet, id: {type: guid, endian: little}, far: {type: Far, nullable: true}]
    examples:
      - value:
          effects: [Damage: {amount: 300}, Chain: {first: {Heal: {amount: 3, by: 00112233-4455-6677-8899-aabbccddeeff}}, next: {first: {Damage: {}}}}]
          set: {ids: [7]}
          id: 00112233-4455-6677-8899-aabbccddeeff
          far: {Damage: {amount: 9}}
      - value: {effects: [Heal: {}, Heal: {}, Heal: {}, Heal: {}, Heal: {}, Heal: {}, Heal: {}], set: {name: x}, far: {Nothing: {}}}
  Measures:
    from: server
    opcode: 2
    fields:
      - kind: Kind
      - n: u8
      - mask: {list: i16, count: u8}
      - raw: {type: bytes, count: n}
      - wide: {type: utf16le, count: n}
      - old: {type: cp1251, count: u8}
      - new: {type: utf8, count: u8}
      - a: {type: bytes, count: ones(mask) + ones(raw) + len(mask)}
      - b: {list: u8, count: len(wide) + len(old) + len(new) + len(raw) - 4}
      - effect: {type: Effect, tag: kind}
      - perSlot: {type: bytes, count: slots}
      - format: {type: i8, nullable: true}
      - {switch: format % -3, cases: {-2: [style: u8], 0: []}}
      - {if: ones(format) == 7 or 1 / format == 0, then: [c: u8]}
    examples:
      - value: {mask: [-32767], raw: "0100", wide: 😀, old: я, new: é, a: aabbccdd, b: [1, 2, 3], effect: {Damage: {amount: 1}}, perSlot: aabb, format: -2, style: 4, c: 5}
  Blocks:
    from: server
    opcode: 3
    fields:
      - width: u8
      - kind: Kind
      - rows: {list: {list: u8, count: width + 1}, count: u8}
      - same: {list: {type: Effect, tag: kind}, count: u8}
      - {size: width * 2, fields: [inner: {type: bytes, until: end}]}
    examples:
      - value: {width: 1, kind: heal, rows: [[1, 2], [3, 4]], same: [Heal: {amount: 1}], inner: aabb}
  Tight:
    from: server
    opcode: 4
    bits: lsb
    fields:
      - n: {type: u3, is: len(smalls) / 2}
      - smalls: {list: Small, count: n * 2}
      - x: {type: u5, nullable: true}
      - {if: x > len(smalls), then: [id: guid]}
    examples:
      - value: {smalls: [Heal: {amount: 1, by: 00112233-4455-6677-8899-aabbccddeeff}, Nothing: {}], x: 3, id: ffeeddcc-bbaa-9988-7766-554433221100}
  Squeezed:
    from: server
    opcode: 5
    fields: [n: u8, {zlib: n * 2, omitEmpty: true, fields: [pairs: {list: u16, until: end}]}]
    examples: [value: {n: 1, pairs: [7]}, value: {}]
