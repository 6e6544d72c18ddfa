pktgen: 1
protocol: formulas
context:
  client: {type: version, default: 1.0}
  slots: {type: u8, default: 2, max: 9}
enums:
  Kind: {type: u8, values: {small: 0, large: 1}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
structs:
  Info: {fields: [n: {type: u8, is: len(items)}, items: {list: u8, count: n}]}
packets:
  Syntax:
    from: server
    opcode: 1
    fields:
      - a: u8
      - b: {type: bytes, count: a // 2}
      - c: {type: bytes, count: "a ? 1 : 2"}
      - d: {type: bytes, count: 1 if a}
      - e: {type: bytes, count: "min(a, 1)"}
      - f: {type: bytes, count: size(a)}
      - g: {type: bytes, count: a *}
      - h: {type: bytes, count: a ** 2}
      - i: {type: bytes, count: a or 1}
  Constants:
    from: server
    opcode: 2
    fields:
      - a: u8
      - big: u64
      - b: {type: bytes, count: a / 0}
      - c: {type: bytes, count: a << -1}
      - d: {type: bytes, count: a + (1 << 64)}
      - e: {type: bytes, count: -1 - a}
      - f: {type: bytes, count: 2 - 2}
      - g: {type: u8, is: a + 256}
      - h: {type: u64, is: big + -1}
      - {if: 1 + 1, then: []}
  Names:
    from: server
    opcode: 3
    fields:
      - kind: Kind
      - name: utf8
      - ratio: f32
      - info: Info
      - maybe: {type: Info, nullable: true}
      - delta: i8
      - a: {type: bytes, count: later + 1}
      - b: {type: bytes, count: name + 1}
      - c: {type: bytes, count: len(kind)}
      - d: {type: bytes, count: ones(name)}
      - e: {type: bytes, count: ones(delta - 1)}
      - f: {type: bytes, count: info.n}
      - g: {type: bytes, count: len(maybe.items)}
      - h: {type: bytes, count: client + 1}
      - i: {type: Kind, is: lage}
      - j: {type: u8, is: k}
      - k: {type: u8, is: k + 1}
      - l: {type: f32, is: 1}
      - m: {type: u8, is: 1 if info else 0}
      - {if: slots + 1 > 2, then: []}
      - later: u8
  Guards:
    from: server
    opcode: 4
    fields:
      - flags: u8
      - {if: flags & 1, then: [a: u8]}
      - {if: flags & 2, then: [{if: a > 1, then: []}]}
      - {if: flags & 1 or a > 1, then: []}
      - {if: flags & 1, then: [], else: [b: {type: bytes, count: a}]}
  Counts:
    from: server
    opcode: 5
    fields:
      - size: u8
      - {size: size, fields: [x: u8]}
      - {if: size > 1, then: []}
  Rows:
    from: server
    opcode: 11
    fields:
      - width: u8
      - rows: {list: {list: u8, count: width}, count: u8}
      - wide: bool
      - {if: wide, then: [name: utf16le], else: [name: utf8]}
      - y: {type: bytes, count: len(name)}
  Sets:
    from: server
    opcode: 6
    sets: {slot: 1, slots: 10, client: level}
    fields: [level: u8]
  SetsSecret: {from: server, opcode: 7, sets: {slots: pin}, fields: [pin: {type: u8, secret: true}]}
  SetsComputed: {from: server, opcode: 8, sets: {slots: n}, fields: [n: {type: u8, is: 1}]}
  When: {from: server, opcode: 9, when: (1 if slots > 2 else 0) == 1}
  Changes: {from: server, opcode: 10, bits: lsb, fields: [info: {changes: Info}]}
