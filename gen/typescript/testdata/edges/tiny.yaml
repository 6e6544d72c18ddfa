# A module that needs almost no helper.
pktgen: 1
protocol: tiny
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Nothing: {from: client, opcode: 1}
