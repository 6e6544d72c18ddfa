pktgen: 1
protocol: duel
context:
  proto: {type: u16, default: 2, min: 1, max: 2}
frames:
  main: [id: {type: u8, role: opcode}]
packets:
  Status: {from: server, opcode: 1, fields: [health: u8, {if: proto >= 2, then: [armor: u8]}]}
