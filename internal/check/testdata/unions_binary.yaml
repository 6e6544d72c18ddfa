pktgen: 1
protocol: unions
enums:
  Kind: {type: u8, values: {damage: 0, heal: 1}}
  Other: {type: u8, values: {none: 0}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  odd: [id: {type: guid}]
unions:
  Effect: {tag: Kind, cases: {damage: Damage, heal: Heal}}
  Untagged: {cases: {0: Damage, 1: Rest}}
  Bare: {0: Damage}
  Real: {tag: f32, cases: {0: Damage}}
  Wrong: {tag: {type: u8, max: 9}, cases: {10: Damage, 1: Heal, 0x1: Rest, 2: Heal, 3: [], 4: u8, "5, 6": Chain, else: Link}}
  Misnamed: {tag: Kind, cases: {heel: Heal}}
  Endless: {tag: u8, cases: {0: Link}}
structs:
  Damage: {fields: [amount: u16]}
  Heal: {fields: []}
  Rest: {fields: [data: {type: bytes, until: end}]}
  Link: {fields: [next: Endless]}
  Chain: {fields: [more: bool, {if: more, then: [next: Chain]}]}
  Point: {value: true, fields: [next: {type: Point, nullable: true}]}
packets:
  Uses:
    from: server
    frame: main
    opcode: 1
    fields:
      - a: Untagged
      - b: {type: Effect, tag: u8}
      - other: Other
      - c: {type: Effect, tag: other}
      - kind: Kind
      - on: bool
      - {if: on, then: [d: {type: Effect, tag: kind}]}
      - e: {type: u8, tag: on}
      - f: {type: guid, const: 00112233-4455-6677-8899-aabbccddeeff}
      - g: {list: {type: Effect, tag: on}, count: u8}
      - h: {type: Untagged, tag: on + 0}
      - i: u8
