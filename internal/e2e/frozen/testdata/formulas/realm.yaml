pktgen: 1
protocol: realm
types:
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
  Smart:
    type: u16
    max: 4095
    wire:
      - first: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: first >= 128, then: [second: {type: u8, is: value & 0xFF}]}
    value: first if first < 128 else (first ^ 0x80) << 8 | second
  YesNo: {type: bool, wire: [letter: {type: u8, is: 0x59 if value else 0x4E}], value: letter == 0x59}
enums:
  Phase: {type: u8, values: {lobby: 0, play: 1}}
  Kind: {type: Char, values: {damage: 0, heal: 1, chain: 2}}
context:
  phase: {type: Phase, default: lobby}
  slots: {type: u8, default: 1, max: 9}
frames:
  down: {from: server, fields: [length: {type: Smart, role: length, of: rest}, id: {type: Char, role: opcode}]}
  up: {from: client, fields: [length: {type: u8, role: length}, id: {type: u16, role: opcode}], trailer: [sum: {type: u16, checksum: sum16-negated}]}
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal, chain: Chain}}
structs:
  Damage: {fields: [amount: Smart]}
  Heal: {fields: [by: {type: guid, nullable: true}]}
  Chain: {fields: [first: Effect, second: Effect]}
packets:
  Ping: {from: both, frame: [down, up], opcode: 0, fields: [mark: {type: Char, const: 7}, urgent: YesNo]}
  Welcome:
    from: server
    frame: down
    opcode: 1
    when: phase == lobby
    sets: {phase: play, slots: bags * 2}
    fields: [bags: u8, account: {type: guid, endian: little}]
  Cast:
    from: server
    frame: down
    opcode: 1
    when: phase == play
    fields:
      - kind: Kind
      - targets: {list: u16, count: Char}
      - main: {type: Effect, tag: kind}
      - school: u8
      - side: {type: Effect, tag: school % 3}
      - extras: {list: Effect, count: u8}
  Field:
    from: server
    frame: down
    opcode: 2
    fields:
      - width: u8
      - height: u8
      - cells: {type: bytes, count: width * height}
      - mask: u8
      - values: {list: u8, count: ones(mask)}
      - perSlot: {type: bytes, count: slots + 0}
      - n: u8
      - xs: {list: u8, count: n}
      - ys: {list: u8, count: n}
      - {switch: width / 2, cases: {1: [narrow: u8]}, else: []}
      - {if: mask & 1, then: [weather: u8]}
      - {if: mask & 1 and weather - width > 0, then: [storm: u8]}
  Note:
    from: server
    frame: down
    opcode: 3
    fields:
      - total: {type: u8, is: len(text) + 1}
      - {size: total - 1, fields: [text: {type: utf8, until: end}]}
      - split: u8
        into:
          - code: {type: u8, mask: 0xF0, is: (len(text) > 3) << 3 | (level ^ 1) >> 1 if level else 0}
          - level: {type: u8, mask: 0x0F}
  Blocks:
    from: server
    frame: down
    opcode: 4
    fields: [pairs: u8, {zlib: pairs * 2, fields: [data: {type: bytes, until: end}]}]
