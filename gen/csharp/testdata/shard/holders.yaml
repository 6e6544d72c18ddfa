# Structs, classes, arrays and List<T> inside each other, in every way that a list can end.
pktgen: 1
protocol: holders
maxDepth: 4
context:
  wide: {type: bool, default: false}
frames:
  sized: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
  bare: [id: {type: u8, role: opcode}]
structs:
  Point: {value: true, fields: [x: i16, y: {type: i16, max: 1000}]}
  Maybe: {value: true, fields: [there: bool, {if: there, then: [at: Point, n: u8]}]}
  Tag: {fields: [name: {type: utf8, count: u8}, data: {type: bytes, count: 2}]}
  Mixed: {value: true, fields: [flags: u8, tag: Tag, points: {list: Point, count: u8, array: false}]}
  Boxed: {value: true, fields: [{size: u8, fields: [kind: u8, rest: {type: bytes, until: end}]}, names: {list: ascii, count: u8}]}
  Owner: {fields: [mixed: Mixed, maybe: Maybe]}
  Limb: {value: true, fields: [n: u8, limbs: {list: Limb, count: u8, array: false}]}
  Node: {fields: [tag: Tag, children: {list: Node, count: u8}]}
packets:
  Into:
    from: both
    frame: sized
    opcode: 1
    fields:
      - first: Tag
      - second: Tag
      - tags: {list: Tag, count: u8}
      - more: {list: Tag, count: u8, array: false}
      - {if: wide, then: [maybes: {list: Maybe, count: u8}], else: [point: Point]}
  Growable:
    from: both
    frame: sized
    opcode: 2
    fields:
      - numbers: {list: u8, count: u8, array: false}
      - same: {list: u8, count: 3, array: false}
      - corners: {list: Point, count: 2, array: false}
      - maybes: {list: Maybe, count: u8, array: false}
      - rows: {list: {list: u16, count: u8}, count: u8, array: false}
      - columns: {list: {list: {list: u16, count: 1}, count: u8, array: false}, count: u8}
      - words: {list: utf16le, count: u8, array: false}
      - mixed: {list: Mixed, count: u8, array: false}
  Open:
    from: both
    frame: sized
    opcode: 3
    fields:
      - ended: {list: u16, until: {u16: 0}, array: false}
      - tags: {list: Tag, until: {u8: 0xFF}}
      - more: {list: Tag, until: {u8: 0xFF}, array: false}
      - mixed: {list: Mixed, until: end}
  Skimmed:
    from: both
    frame: bare
    opcode: 4
    fields:
      - boxed: Boxed
      - owner: Owner
      - owners: {list: Owner, count: u8, array: false}
      - maybes: {list: Maybe, count: u8}
      - {if: boxed.kind & 1 and owner.mixed.flags & 1, then: [extra: Maybe, list: {list: cp1251, count: u8, array: false}]}
  Trees: {from: both, frame: bare, opcode: 5, fields: [limb: Limb, node: Node, other: Node]}
  Tail:
    from: both
    frame: sized
    opcode: 6
    fields: [n: u8, mixed: {type: Mixed, optional: true}, points: {list: Point, count: u8, array: false, optional: true}]
  Forgiving: {from: both, frame: sized, opcode: 7, lenient: true, fields: [mixed: Mixed, maybes: {list: Maybe, count: u8, array: false}, text: utf8]}
  Argument: {from: server, frame: sized, opcode: 8, fields: [placed: bool, {if: placed, then: [at: Point]}]}
  Captured:
    from: both
    frame: sized
    opcode: 9
    fields:
      - {size: u8, fields: [owner: {type: Owner, optional: true}]}
      - rows: {list: Row, count: 2, fields: [n: u8, {if: owner.mixed.flags & 1, then: [m: u8]}]}
