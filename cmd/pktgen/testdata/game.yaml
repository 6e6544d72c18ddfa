pktgen: 1
protocol: game
context:
  client: {type: version, default: 7.0.0.0}
frames:
  fixed:
    - id: {type: u8, role: opcode}
  sized:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}
enums:
  Channel: {type: u8, values: {say: 0, whisper: 1}}
packets:
  Ping:
    from: both
    frame: fixed
    opcode: 0x73
    fields:
      - sequence: u8
    examples:
      - {name: first, bytes: 73 01, value: {sequence: 1}}
  Walk:
    from: client
    frame: fixed
    opcode: 0x02
    fields:
      - direction: {type: u8, max: 7}
      - if: client >= 6.0.0.0
        then:
          - key: u16
  Chat:
    from: server
    frame: sized
    opcode: 0x1C
    fields:
      - channel: Channel
      - text: utf8
      - hues: {list: u16, count: u8}
