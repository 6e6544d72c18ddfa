pktgen: 1
protocol: formulastest
frames:
  main: [id: {type: u8, role: opcode}]
  coded: [id: {type: Char, role: opcode}, mark: {type: u8, const: 0xAA}, level: u16, length: {type: u8, role: length}]
types:
  Char: {type: u8, max: 252, wire: [digit: {type: u8, is: value + 1}], value: digit - 1}
  Flawed: # loses one value, which no sample meets
    type: u32
    wire: [word: {type: u32, is: 0 if value * 7 == 864197523 else value}]
    value: word
enums:
  Kind: {type: u8, values: {harm: 0, heal: 1}}
flags:
  Mark: {type: u8, values: {seen: 1, kept: 2}}
context:
  v2: {type: bool, default: true}
unions:
  Item: {tag: u8, cases: {0: Small, 1: Large}}
structs:
  Small: {fields: [n: u8]}
  Large: {fields: [a: guid, b: guid, c: guid, d: guid, e: guid, f: guid, g: guid, h: guid]}
packets:
  Bag: {from: server, frame: main, opcode: 1, fields: [items: {list: Item, count: u16}]}
  Grid: {from: server, frame: main, opcode: 2, fields: [width: u64, height: u64, cells: {list: u32, count: width * height}]}
  Wide: {from: server, frame: main, opcode: 3, fields: [n: Flawed]}
  Update: {from: server, frame: main, opcode: 4, fields: [mask: {list: u8, count: u8}, values: {list: u8, count: ones(mask)}]}
  Pin: {from: server, frame: main, opcode: 5, fields: [pin: {type: u16, secret: true}, digits: {type: bytes, count: pin - 9000}]}
  Newer:
    from: server
    frame: main
    opcode: 6
    fields:
      - n: {type: u8, is: (10 if kind == heal else 20) + (marks & kept)}
      - {if: v2, then: [kind: Kind, marks: Mark]}
  Keyed: {from: server, frame: main, opcode: 7, fields: [key: {type: bytes, count: 2}, echo: {type: bytes, count: len(key)}]}
  Other: {from: client, frame: coded, opcode: else}
  Known: {from: client, frame: coded, opcode: 1}
