pktgen: 1
protocol: beacon
datagram: true
frames:
  short: [id: {type: u8, role: opcode}]
  long:
    fields: [id: {type: u8, const: 1}, command: {type: u16, role: opcode}]
    trailer: [sum: {type: u8, checksum: sum8}]
packets:
  Here: {from: server, frame: short, opcode: 1, fields: [load: {type: u8, optional: true}]}
  Named: {from: server, frame: long, opcode: 2, fields: [name: {type: utf8, until: end}]}
