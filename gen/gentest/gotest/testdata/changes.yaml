# Changes that random schemas seldom have.
pktgen: 1
protocol: changes
context:
  modern: {type: bool, default: true}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
enums:
  Team: {type: u8, closed: true, values: {red: 1, blue: 2}}
structs:
  Edges:
    fields:
      - all: {type: u64, near: 62}
      - signed: {type: i64, near: 62}
      - top: {type: u64, min: 0xFFFFFFFFFFFFFFF0, near: 3}
      - bottom: {type: i64, max: -9223372036854775800, near: 2}
      - small: {type: i8, near: 20}
      - shifted: {type: u16, stored: u5, offset: -100, near: 3}
      - only: {type: u8, min: 3, max: 3, near: 2}
  Grids:
    fields:
      - clamped: {type: f32, min: -1, max: 1, step: 0.1, clamp: true, near: 3}
      - coarse: {type: f32, stored: i32, step: 0.001, near: 8}
      - halves: {type: f32, min: 0.5, max: 16777216, step: 1, near: 4}
      - wide: {type: f64, stored: i64, step: 0.5, near: 62}
      - offZero: {type: f64, min: -0.25, max: 3, step: 1, near: 2}
      - farFromZero: {type: f32, min: 100, max: 200, step: 1, clamp: true, near: 4}
      - plain: f32
  Berth: {fields: [number: {type: u8, min: 1, max: 8, near: 2}, team: Team, lit: bool, {if: lit, then: [lamps: {type: u8, min: 2, near: 3}, hue: u4]}]}
  Sail: {fields: [reefed: bool, {if: reefed, then: [area: {type: f32, min: 0, max: 50, step: 0.5, near: 4}]}]}
  Ship:
    fields:
      - mode: u2
      - switch: mode
        cases:
          0: [sail: Sail]
          1: [berth: Berth, ropes: {list: u3, count: 2}]
          2: [berth: Berth, {if: berth.lit, then: [flag: {type: bytes, count: 2}], else: [name: {type: utf8, count: {type: u8, min: 1, max: 9}}]}]
      - {if: modern, then: [shield: {type: u8, min: 5, near: 4}]}
  Hold:
    fields:
      - n: u3
      - crates:
          list: Crate
          count: n
          fields:
            - fine: bool
            - {if: fine, then: [mass: {type: f32, min: 0, max: 9, step: 0.125}], else: [mass: {type: f32, min: 0, max: 900, step: 3}]}
            - labels: {list: {type: bytes, count: u2}, count: u2}
      - rows: {list: {list: {type: f32, stored: i6, step: 0.3, clamp: true}, count: u2}, count: u2}
      - log: {list: {changes: Sail}, count: u2}
      - password: {type: ascii, count: 6}
  Fleet: {bits: msb, fields: [lead: Ship, hold: Hold, grids: Grids]}
packets:
  Numbers: {from: server, opcode: 1, bits: lsb, fields: [edges: {changes: Edges}, grids: {changes: Grids}]}
  Ships: {from: server, opcode: 2, bits: msb, fields: [ships: {list: {changes: Ship}, count: u3}]}
  All: {from: server, opcode: 3, bits: lsb, fields: [fleet: {changes: Fleet}, {if: fleet.leadChanged, then: [why: u3]}]}
  Tight:
    from: server
    opcode: 4
    maxSize: 9
    fields: [n: {type: u64, stored: varint}, a: utf8, b: {type: bytes, count: u8}, {bits: lsb, fields: [ship: {changes: Ship}, sails: {list: Sail, count: u4}]}]
  Sloppy:
    from: server
    opcode: 5
    lenient: true
    fields: [heat: {type: f32, min: -0.25, max: 3, step: 1, clamp: true}, {bits: lsb, fields: [grids: Grids]}]
