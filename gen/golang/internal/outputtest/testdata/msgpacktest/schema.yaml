pktgen: 1
protocol: msgpacktest
doc: It uses each MessagePack construct, so that the code for each is compiled, vetted and run.
encoding: msgpack

enums:
  Weapon: {type: i8, values: {none: 0, bow: 1, curse: -5}}
flags:
  Rights: {type: u64, values: {read: 0x1, root: 0x8000000000000000}}

structs:
  Point:
    value: true
    fields: [x: f32, y: f64]
  Cell:
    fields: [lit: bool]
  Item:
    fields:
      - name: {type: string, default: stick}
      - weight: {type: u8, max: 100, default: 1}
      - tags: {list: string}
  Bag:
    fields:
      - best: Item
      - notes: {map: i32, to: string}
  Unsent:
    fields:
      - bag: Bag

packets:
  Animation:
    doc: The DeathRoom client's PlayerAnimationPacket.
    from: client
    opcode: 5
    fields:
      - playerId: i32
      - clientTick: i64
      - boolParams: {map: string, to: bool, nullable: true, default: {}}
      - floatParams: {map: string, to: f32, nullable: true, default: {}}
      - intParams: {map: string, to: i32, nullable: true, default: {}}
  Numbers:
    from: both
    opcode: 200
    fields:
      - tiny: i8
      - small: {type: i16, min: -5, max: 500}
      - medium: {type: u32, min: 1, default: 7}
      - large: u64
      - ratio: {type: f32, min: 0, max: 1}
      - depth: {type: f64, max: 0}
      - weapon: {type: Weapon, default: curse}
      - rights: Rights
      - alive: {type: bool, default: true}
  Nullables:
    from: server
    opcode: -1
    fields:
      - count: {type: i32, nullable: true, max: 9}
      - lives: {type: u8, nullable: true, default: 3}
      - seen: {type: bool, nullable: true}
      - weapon: {type: Weapon, nullable: true}
      - title: {type: string, nullable: true, default: ""}
      - blob: {type: bytes, nullable: true}
      - seed: {type: bytes, nullable: true, default: ""}
      - place: {type: Point, nullable: true, default: {}}
      - item: {type: Item, nullable: true, default: {}}
      - scores: {list: i32, nullable: true}
      - names: {map: u8, to: string, nullable: true}
  Collections:
    from: server
    opcode: -70000
    fields:
      - blob: bytes
      - bag: Bag
      - path: {list: Point}
      - grid: {list: {list: Cell}}
      - percents: {list: {type: u8, max: 100}}
      - levels: {list: u8}
      - maybes: {list: {type: i64, nullable: true}}
      - items: {list: {type: Item, nullable: true}}
      - words: {list: {type: string, nullable: true}}
      - ammo: {map: Weapon, to: u16}
      - owners: {map: u64, to: {type: Item, nullable: true}}
      - routes: {map: string, to: {map: i16, to: {list: bytes}}}
  Gaps:
    from: client
    opcode: 70000
    fields:
      - last: {type: i32, key: 17, default: -1}
      - first: {type: string, key: 1}
      - second: {type: Cell, key: 2}
  Pose:
    from: client
    opcode: 6
    fields:
      - place: Point
      - head: Cell
      - speed: {type: f64, key: 3}
      - moving: {type: bool, key: 4}
  Empty:
    from: both
    opcode: 0
  Loose:
    from: both
    opcode: 9
    fields:
      - rgb: bytes
      - extra: any
      - owners: {map: guid, to: any}
      - online: {map: guid, to: bool}
      - arguments: {list: any}
