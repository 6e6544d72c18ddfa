pktgen: 1
protocol: sums
doc: A frame of a real protocol for each sum. The first byte tells them apart.
frames:
  modbus:
    fields: [unit: {type: u8, const: 1}, function: {type: u8, role: opcode}]
    trailer: [lrc: {type: u8, checksum: sum8-negated}]
  xbee:
    fields: [start: {type: u8, const: 0x7E}, length: {type: u16, const: 4}, kind: {type: u8, role: opcode}]
    trailer: [sum: {type: u8, checksum: sum8-inverted, from: kind}]
  dynamixel:
    fields: [start: {type: u16, const: 0xFFFF}, servo: u8, length: {type: u8, const: 2}, instruction: {type: u8, role: opcode}]
    trailer: [sum: {type: u8, checksum: sum8-inverted, from: servo}]
  plantower:
    fields: [start: {type: u16, const: 0x424D}, command: {type: u8, role: opcode}]
    trailer: [sum: {type: u16, checksum: sum16}]
  dfplayer:
    fields: [start: {type: u8, const: 0x7E}, version: {type: u16, const: 0xFF06}, command: {type: u8, role: opcode}]
    trailer: [sum: {type: u16, checksum: sum16-negated, from: version}, end: {type: u8, const: 0xEF}]
  ibus:
    fields: [length: {type: u8, const: 4}, command: {type: u8, role: opcode}]
    trailer: [sum: {type: u16, endian: little, checksum: sum16-inverted}]
packets:
  ReadRegisters:
    from: client
    frame: modbus
    opcode: 3
    fields: [first: u16, number: u16]
    examples:
      - {name: two, bytes: 01 03 0000 0002 FA, value: {first: 0, number: 2}}
      - {name: a sum of 256, bytes: 01 03 00FB 0001 00, value: {first: 251, number: 1}}
  AtCommand:
    from: client
    frame: xbee
    opcode: 8
    fields: [id: u8, command: {type: ascii, count: 2}]
    examples: [{name: the node's name, bytes: 7E 0004 08 01 4E49 5F, value: {id: 1, command: NI}}]
  Ping:
    from: client
    frame: dynamixel
    opcode: 1
    examples: [{name: the first servo, bytes: FFFF 01 02 01 FB, value: {servo: 1}}]
  Measure:
    from: client
    frame: plantower
    opcode: 0xE2
    fields: [data: u16]
    examples: [{name: once, bytes: 424D E2 0000 0171, value: {data: 0}}]
  Play:
    from: client
    frame: dfplayer
    opcode: 3
    fields: [feedback: u8, track: u16]
    examples: [{name: the first track, bytes: 7E FF06 03 00 0001 FEF7 EF, value: {feedback: 0, track: 1}}]
  Discover:
    from: client
    frame: ibus
    opcode: 0x81
    examples: [{name: the first sensor, bytes: 04 81 7AFF}]
