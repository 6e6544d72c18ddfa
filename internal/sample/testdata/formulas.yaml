# Every member here can be reached, though hardly by chance.
pktgen: 1
protocol: steered
types:
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
enums:
  Kind: {type: Char, values: {damage: 0, heal: 1, chain: 200}}
flags:
  Has: {type: u8, values: {name: 1, id: 2}}
context:
  slots: {type: u32, default: 4000000000}
  level: {type: u8, default: 0, max: 9}
frames:
  main: [length: {type: u32, role: length, of: rest}, id: {type: u8, role: opcode}]
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal, chain: Chain}}
  Node: {tag: u8, cases: {1: Pair, 2: Wrapped}}
  Step: {tag: u8, cases: {1: Walk}}
  Small: {tag: {type: u8, max: 1}, cases: {0: Light, 1: Nothing}}
  Far: {cases: {70001: Here, -5: There}}
structs:
  Damage: {fields: [amount: Char]}
  Heal: {fields: [by: {type: guid, nullable: true}]}
  Chain: {fields: [first: Effect, next: {type: Chain, nullable: true}]}
  Pair: {fields: [left: Node, right: Node, third: Node]}
  Wrapped: {fields: [inner: {type: Node, nullable: true}]}
  Walk: {fields: [more: u32, {if: more != 77, then: [a: Step, b: Step, c: Step]}]}
  Light: {fields: [level: {type: u8, nullable: true}]}
  Nothing: {fields: []}
  Here: {fields: []}
  There: {fields: []}
  Grid: {fields: [width: u32, height: i64, cells: {list: u8, count: width * height}]}
  IdSet:
    fields:
      - n: {type: u32, stored: varint, is: 0 if len(name) > 0 else len(ids) + 1}
      - {if: n == 0, then: [name: utf8], else: [ids: {list: u16, count: n - 1}]}
packets:
  Lists:
    from: server
    opcode: 1
    sets: {level: next / 2 + 1}
    fields:
      - next: u32
      - grids: {list: Grid, count: Char}
      - sets: {list: IdSet, count: 6}
      - perSlot: {type: bytes, count: slots}
      - width: {type: u64, min: 1}
      - rows: {list: {list: u8, count: width}, count: u8}
      - mask: {list: u32, count: u8}
      - values: {list: u8, count: ones(mask)}
      - units: u16
      - text: {type: utf16le, count: units + 1, unit: bytes, nul: true}
  Flagged:
    from: server
    opcode: 2
    fields:
      - kind: Kind
      - has: {type: Has, is: (Has.name if len(name) else 0) | (Has.id if id else 0)}
      - n: u8
      - {if: has & name, then: [name: {type: utf16le, count: u8}]}
      - {if: has & Has.id, then: [id: u16]}
      - {if: has & Has.id and id == 9999, then: [far: bool]}
      - xs: {list: u8, count: n}
      - {if: n == 7, then: [seven: u8]}
      - ys: {list: u8, count: n}
      - {switch: kind, cases: {chain: [chained: u8]}, else: []}
      - effect: {type: Effect, tag: kind}
  Sums:
    from: server
    opcode: 3
    fields:
      - a: i64
      - b: i64
      - c: u32
      - d: u32
      - e: u64
      - product: {type: u8, is: a * b + later}
      - {if: a / b == 3, then: [third: u8]}
      - {if: c * 3 + 5 == 120005, then: [line: u8]}
      - {switch: d >> 12 & 0xFFF, cases: {0xABC: [nibbles: u8]}, else: []}
      - {if: ones(e) == 61, then: [dense: u8]}
      - word: ascii
      - {if: len(word) == 23, then: [long: u8]}
      - later: u32
      - lines: {list: {type: cp1252, until: {u8: 0xFF}}, count: 40}
  Blocks:
    from: server
    opcode: 4
    fields:
      - words: u32
      - owed: u8
      - {size: words * 4, fields: [xs: {list: u16, count: owed}, data: {type: bytes, until: end}]}
      - total: {type: u16, is: len(text) + 6}
      - {size: total - 2, fields: [id: u32, text: {type: utf8, until: end}]}
      - plain: u32
      - {zlib: plain + 1, fields: [set: IdSet]}
  Trees:
    from: server
    opcode: 5
    fields:
      - node: Node
      - walk: Walk
      - kind: Kind
      - effects: {list: {type: Effect, tag: kind}, count: u8}
      - x: i32
      - far: {type: Far, tag: x * 2 + 1}
  Tight:
    from: server
    opcode: 6
    bits: lsb
    fields:
      - n: {type: u3, is: len(smalls) / 2}
      - smalls: {list: Small, count: n * 2}
