pktgen: 1
protocol: arena
doc: Every construct of a MessagePack schema in format 1.
encoding: msgpack
union: IMessage

enums:
  Team: {type: i8, values: {nobody: -1, red: 1, blue: 2}}
flags:
  Buffs: {type: u8, values: {haste: 1, shield: 2}}

structs:
  Vector:
    value: true
    fields: [x: f32, y: f64]
  Player:
    fields:
      - id: u32
      - name: {type: string, default: anon, doc: As others see it.}
      - health: {type: i32, default: 100, min: 0, max: 1000}
      - at: {type: Vector, key: 4}

packets:
  Quit: {from: both, opcode: 0}

  Numbers:
    from: client
    opcode: 1
    fields:
      - a: u8
      - b: u16
      - c: u64
      - d: i8
      - e: i16
      - f: i64
      - ratio: {type: f32, min: 0, max: 1}
      - alive: bool
      - team: {type: Team, default: nobody}
      - buffs: Buffs

  World:
    from: server
    opcode: 300
    fields:
      - players: {list: {type: Player, nullable: true}, default: []}
      - grid: {list: {list: u8}}
      - scores: {map: string, to: i32, default: {}}
      - names: {map: u16, to: string}
      - leaders: {map: Team, to: u32}
      - token: bytes
      - motd: {type: string, nullable: true}
      - round: {type: i32, nullable: true}
    examples:
      - {name: empty, bytes: 92 CD012C 98 90 90 80 80 80 C400 C0 C0, value: {}}
