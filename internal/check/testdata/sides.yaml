pktgen: 1
protocol: test
frames:
  up: {from: client, fields: [size: {type: u16, role: length}, id: {type: u32, endian: little, role: opcode}]}
  down: {from: server, fields: [size: {type: u16, role: length}, id: {type: u16, endian: little, role: opcode}]}
  long: {from: client, fields: [size: {type: u16, role: length}, id: {type: u64, endian: little, role: opcode}]}
  odd: {from: sender, fields: [id: {type: u8, role: opcode}]}
packets:
  OneSided: {from: both, frame: up, opcode: 1}
  Unused: {from: server, frame: [down, up], opcode: 2}
  Unframed: {from: client, opcode: 3}
  Unchosen:
    from: both
    frame: [up, down]
    opcode: 4
    examples: [{bytes: 0004 0400}, {value: {}}, {bytes: 0004 0400, value: {frame: down}}]
