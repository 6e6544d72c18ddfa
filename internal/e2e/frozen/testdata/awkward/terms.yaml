pktgen: 1
protocol: terms
doc: A MessagePack schema whose own names are words that format 1 did not reserve.
encoding: msgpack
union: none

enums:
  names: {type: u8, values: {lz4: 0, none: 1}}

structs:
  timestamp: {fields: [seconds: i64]}
  guid: {fields: [high: u64, low: u64]}
  varint: {value: true, fields: [a: u8]}
  zigzag: {fields: [a: u8]}
  u48: {fields: [a: u8]}
  lz4: {fields: [a: u8]}
  Time: {fields: [a: u8]}
  DateTime: {fields: [a: u8]}
  Reader: {fields: [read: u8, clone: u8, equal: u8, string: u8]}
  ServerReader: {fields: [a: u8]}
  NewClientWriter: {fields: [a: u8]}
  PacketName: {fields: [a: u8]}

packets:
  ServerPacket:
    from: server
    opcode: 0
    fields:
      - timestamp: timestamp
      - guid: guid
      - varint: varint
      - zigzag: {type: zigzag, nullable: true}
      - names: names
      - array: {list: timestamp}
      - keys: {map: names, to: guid}
      - reader: Reader

  ClientPacket:
    from: client
    opcode: 1
    fields:
      - key: u48
      - compression: lz4
      - time: Time
      - envelope: DateTime
      - unions: ServerReader
      - maxDepth: NewClientWriter
      - clone: PacketName
