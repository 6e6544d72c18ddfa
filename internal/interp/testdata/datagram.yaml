pktgen: 1
protocol: datagrams
datagram: true
frames:
  main: [id: {type: u8, role: opcode}]
  sub: [id: {type: u8, const: 1}, sub: {type: u16, role: opcode}]
  modbus:
    fields: [unit: {type: u8, const: 0x11}, function: {type: u8, role: opcode}]
    trailer: [crc: {type: u16, endian: little, checksum: crc16-modbus}]
packets:
  Rest: {from: client, frame: main, opcode: 1, fields: [data: {type: bytes, until: end}]}
  Sub: {from: client, frame: sub, opcode: 0x0203}
  Read: {from: client, frame: modbus, opcode: 3, fields: [address: u16, count: {type: u16, optional: true}]}
