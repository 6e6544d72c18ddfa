pktgen: 1
protocol: constructs
encoding: msgpack
enums:
  Slot: {type: u8, values: {hand: 1}}
structs:
  Stats: {fields: [level: {type: u8, default: 3, max: 9}]}
packets:
  Animation:
    from: client
    opcode: 0
    fields:
      - playerId: i32
      - clientTick: i64
      - boolParams: {map: string, to: bool, nullable: true}
      - floatParams: {map: string, to: f32, nullable: true}
      - intParams: {map: string, to: i32, nullable: true}
  Gear:
    from: both
    opcode: 1
    fields:
      - name: {type: string, default: none}
      - stats: Stats
      - worn: {map: Slot, to: bytes}
      - weight: {type: f64, nullable: true, key: 4}
