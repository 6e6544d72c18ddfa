pktgen: 1
protocol: words
doc: A binary schema whose own names are words that format 1 did not reserve.
endian: little

context:
  when: {type: bool, default: true}
  state: {type: zigzag, default: rest}

frames:
  trailer:
    - of: {type: u8, role: opcode}
    - rest: {type: u16, role: length}
    - checksum: u8
  datagram:
    - split: {type: u8, role: opcode}
    - trailer: u8

enums:
  zigzag: {type: u8, values: {packet: 0, rest: 1, body: 2, varint: 3, none: 4}}
  Info: {type: u8, values: {flags: 7}}
flags:
  u56: {type: u8, values: {crc32: 1, crc32c: 2, crc8: 4, sum8: 8, xor8: 16}}

structs:
  varint: {fields: [low: u16]}
  guid: {fields: [high: u8]}
  timestamp: {fields: [ticks: u32]}
  i24: {fields: [a: u8]}
  u40: {fields: [b: u8]}
  u48: {fields: [c: u8]}
  i40: {fields: [d: u8]}
  i48: {fields: [e: u8]}
  i56: {fields: [f: u8]}
  crc32: {fields: [poly: u8, init: u8, reflect: u8, xorOut: u8, width: u8]}
  Reader: {fields: [read: u8, clone: u8, equal: u8]}
  Writer: {fields: [write: u8, string: u8, marshalJSON: u8, unmarshalJSON: u8]}
  ServerReader: {fields: [flags: u8]}
  ClientReader: {fields: [a: u8]}
  ServerWriter: {fields: [a: u8]}
  ClientWriter: {fields: [a: u8]}
  NewServerReader: {fields: [a: u8]}
  NewClientReader: {fields: [a: u8]}
  NewServerWriter: {fields: [a: u8]}
  NewClientWriter: {fields: [a: u8]}
  PacketName: {fields: [a: u8]}

packets:
  Types:
    from: server
    frame: trailer
    opcode: 1
    fields:
      - varint: varint
      - zigzag: zigzag
      - guid: guid
      - timestamp: timestamp
      - i24: i24
      - u40: u40
      - u48: u48
      - u56: u56
      - i40: i40
      - i48: i48
      - i56: i56
      - crc32: crc32
      - reader: Reader
      - writer: Writer
      - u24: {list: u24, count: 1}
      - varints: {list: varint, count: u8}
      - wide: {list: u48, count: 2}

  Counts:
    from: server
    frame: trailer
    opcode: 2
    fields:
      - varint: u16
      - zigzag: u16
      - u40: u8
      - u48: u8
      - u56: u8
      - i24: u8
      - text: {type: ascii, count: varint}
      - a: {type: bytes, count: zigzag}
      - b: {type: bytes, count: u40}
      - c: {list: u8, count: u48}
      - d: {type: bytes, count: u56}
      - e: {type: bytes, count: i24}

  Sizes:
    from: server
    frame: trailer
    opcode: 3
    fields:
      - varint: u32
      - size: varint
        fields:
          - body: {type: ascii, until: end}

  Conditions:
    from: server
    frame: trailer
    opcode: 4
    fields:
      - Info: ServerReader
      - kind: Info
      - if: kind == Info.flags
        then:
          - lenient: u8
      - if: when and state == rest
        then:
          - salt: u8

  ServerPacket:
    from: server
    frame: datagram
    opcode: 5
    fields:
      - clone: u8
      - equal: u8
      - string: u8
      - packetName: u8
      - import: u8
      - replaces: u8
      - types: u8
      - maxDepth: u8
      - datagram: u8
      - from: u8
      - time: u8
      - connection: u8
      - with: u8
      - stream: u8
      - values: u8
      - json: u8

  ClientPacket:
    from: server
    frame: datagram
    opcode: 6
    fields:
      - a: ClientReader
      - b: ServerWriter
      - c: ClientWriter
      - d: NewServerReader
      - e: NewClientReader
      - f: NewServerWriter
      - g: NewClientWriter
      - h: PacketName
