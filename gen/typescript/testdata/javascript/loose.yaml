pktgen: 1
protocol: loose
context:
  client: {type: version, default: 2.0, min: 1.0}
  level: {type: u8, default: 1, max: 3}
  leaving: {type: bool, default: false}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
enums:
  Team: {type: u8, closed: true, values: {red: 1, blue: 2}}
structs:
  Point: {fields: [x: i16, y: i16]}
  Heal: {fields: [amount: u8]}
  Stun: {fields: []}
  Account: {fields: [name: {type: ascii, count: u8}, number: {type: u16, max: 9}]}
unions:
  Effect: {tag: u8, cases: {1: Heal, 2: Stun}}
packets:
  Every:
    from: client
    opcode: 1
    fields:
      - small: u8
      - wide: u48
      - huge: i64
      - team: Team
      - single: f32
      - double: f64
      - flag: bool
      - text: {type: utf8, count: u32}
      - data: {type: bytes, count: u32}
      - points: {list: Point, count: u8}
      - numbers: {list: u16, count: u8}
      - maybe: {type: u8, nullable: true}
      - effect: Effect
      - who: guid
      - split: u8
        into: [high: {mask: 0xF0}, low: {mask: 0x0F}]
      - bits: lsb
        fields: [narrow: u3, stepped: {type: f32, min: 0, max: 10, step: 0.5}]
  Branch:
    from: both
    opcode: 2
    fields:
      - known: bool
      - if: known
        then: [score: u16]
      - if: client >= 2.0.5a
        then: [extra: u8]
      - last: {type: u8, optional: true}
  Login:
    from: client
    opcode: 3
    fields:
      - password: {type: ascii, count: {type: u8, max: 12}}
      - pin: {type: u32, max: 9999, secret: true}
      - account: {type: Account, secret: true}
  Farewell: {from: server, opcode: 4, when: leaving, fields: []}
