pktgen: 1
protocol: fleet
maxSize: 1200
context:
  modern: {type: bool, default: true}
frames:
  short: [id: {type: u8, role: opcode}]
  long: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
types:
  Metres: {type: f32, stored: i18, step: 0.001953125, near: 10}
enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
  Hull: {type: u5, values: {light: 1, heavy: 17}}
flags:
  Lamps: {type: u8, closed: true, values: {port: 1, mast: 4}}
structs:
  Spot: {value: true, fields: [x: Metres, y: Metres]}
  Crew: {fields: [awake: bool, team: Team, health: {type: u8, max: 100}]}
  Ship:
    fields:
      - at: Spot
      - name: {type: utf8, count: u4}
      - ammo: {type: u16, max: 1000, near: 4}
      - docked: bool
      - {if: docked, then: [berth: {type: u8, min: 1, max: 8}]}
      - {if: modern, then: [shield: u3]}
      - cargo: {list: u6, count: {type: u8, max: 3}, array: false}
  Convoy: {bits: msb, fields: [id: u4, escorts: {list: Convoy, count: u2}]}
packets:
  Numbers:
    from: server
    frame: short
    opcode: 1
    maxSize: 64
    bits: lsb
    fields:
      - _: {type: u3, const: 5}
      - lit: bool
      - one: {type: u8, min: 7, max: 7}
      - tilt: i5
      - depth: {type: i16, min: -1024, max: 1024}
      - year: {type: u16, stored: u7, offset: -2000}
      - big: u61
      - huge: {type: i64, min: -9223372036854775807}
      - hull: Hull
      - lamps: Lamps
      - mass: f32
      - pin: {type: u14, secret: true}
  Steps:
    from: server
    frame: short
    opcode: 2
    fields:
      - heat: {type: f32, min: -40, max: 85, step: 0.5, clamp: true}
      - trim: {type: f64, stored: i16, step: 0.25}
      - drift: {type: f32, stored: zigzag, step: 0.125}
      - bits: msb
        fields: [yaw: {type: f32, min: -180, max: 180, step: 1}, at: Spot]
  Runs:
    from: server
    frame: long
    opcode: 3
    fields:
      - captain: Crew
      - hands: u8
      - bits: msb
        fields:
          - crew: {list: Crew, count: hands}
          - n: u3
          - kind: u2
          - switch: kind
            cases:
              0: [note: {type: ascii, count: n}]
              1: [grid: {list: {list: u2, count: 2}, count: n}]
          - _: {type: bytes, const: CAFE}
          - guns: {list: Gun, count: u2, fields: [loaded: bool, bore: {type: u8, max: 5, lenient: true}]}
          - convoy: Convoy
          - {bits: lsb, fields: [low: u3]}
          - rest: {type: bytes, until: end}
  World: {from: server, frame: long, opcode: 4, bits: lsb, fields: [ships: {list: Ship, count: {type: u8, max: 64}}]}
  Delta: {from: server, frame: long, opcode: 5, bits: lsb, fields: [ships: {list: {changes: Ship}, count: {type: u8, max: 64}}]}
