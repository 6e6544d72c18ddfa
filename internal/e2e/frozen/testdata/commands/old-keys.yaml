pktgen: 1
protocol: game
encoding: msgpack
packets:
  Login: {from: client, opcode: 0, fields: [name: string, level: u8]}
