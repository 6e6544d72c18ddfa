# Bits blocks, steps and changes, over structs and classes. A packet with no length is skimmed.
pktgen: 1
protocol: bits
frames:
  sized: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  bare: [id: {type: u8, role: opcode}]
types:
  Metres: {type: f32, stored: i12, step: 0.001953125, near: 10}
  Tenths: {type: f64, min: -1000.5, max: 77.7, step: 0.1, near: 13}
enums:
  Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}
structs:
  Vec3: {value: true, fields: [x: Metres, y: Metres, z: Metres]}
  Player: {value: true, fields: [at: Vec3, yaw: {type: f32, min: 0, max: 359, step: 1, clamp: true}, health: {type: u8, max: 100}, team: Team]}
  Spot: {fields: [x: Tenths, y: Tenths]}
  Gear:
    value: true
    fields:
      - target: u3
      - from: {type: utf8, count: u3}
      - mark: {type: u5, const: 9}
      - spot: Spot
      - key: {type: bytes, count: 2}
  Unit:
    fields:
      - home: Spot
      - goal: Spot
      - gear: Gear
      - wide: {type: u64, min: 18446744073709551000, near: 10}
      - armed: bool
      - {if: armed, then: [aim: Spot, ammo: {type: u8, min: 1, max: 30}, pair: {list: Vec3, count: 2}]}
      - route: {list: Spot, count: u2, array: false}
      - rows: {list: {list: i5, count: u2}, count: u2}
      - name: {type: utf16be, count: u4}
      - data: {type: bytes, count: u2}
packets:
  Snapshot:
    from: server
    frame: sized
    opcode: 1
    maxSize: 100
    fields:
      - tick: u16
      - bits: lsb
        fields: [players: {list: Player, count: {type: u8, max: 64}, array: false}]
  Delta: {from: both, frame: bare, opcode: 2, bits: msb, fields: [baseline: u16, players: {list: {changes: Player}, count: {type: u8, max: 64}}]}
  Kits: {from: both, frame: bare, opcode: 3, bits: lsb, fields: [kits: {list: Gear, count: u3}, units: {list: Unit, count: u2, array: false}, last: i3]}
  PlayerMove: {from: both, frame: sized, opcode: 4, bits: lsb, fields: [news: {changes: Player}]}
  GearMove: {from: both, frame: bare, opcode: 5, bits: lsb, fields: [news: {changes: Gear}]}
  UnitMove: {from: both, frame: bare, opcode: 6, bits: msb, fields: [news: {changes: Unit}]}
  Small: {from: both, frame: bare, opcode: 7, maxSize: 21, fields: [speed: Tenths, spot: Spot, far: f64, near: f32, n: u16]}
  # Mono's compiler reads the shortest digits of this step as the next double.
  Fine: {from: both, frame: bare, opcode: 8, fields: [x: {type: f64, stored: i32, step: 0.000649}]}
  Flags: {from: both, frame: bare, opcode: 9, bits: lsb, fields: [f0: bool, f1: bool, f2: bool, f3: bool, f4: bool, f5: bool, f6: bool, f7: bool, f8: bool, f9: bool, f10: bool, f11: bool, f12: bool, f13: bool, f14: bool, f15: bool, f16: bool, f17: bool, f18: bool, f19: bool, f20: bool, f21: bool, f22: bool, f23: bool, f24: bool, f25: bool, f26: bool, f27: bool, f28: bool, f29: bool, f30: bool, f31: bool, f32: bool, f33: bool, f34: bool, f35: bool, f36: bool, f37: bool, f38: bool, f39: bool, f40: bool, f41: bool, f42: bool, f43: bool, f44: bool, f45: bool, f46: bool, f47: bool, f48: bool, f49: bool, f50: bool, f51: bool, f52: bool, f53: bool, f54: bool, f55: bool, f56: bool, f57: bool, f58: bool, f59: bool, f60: bool, f61: bool, f62: bool, f63: bool, f64: bool, f65: bool, f66: bool, f67: bool, f68: bool, f69: bool]}
