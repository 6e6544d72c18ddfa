pktgen: 1
protocol: satchel
encoding: msgpack
packets:
  Contents: {from: server, opcode: 1, fields: [extra: any, owners: {map: guid, to: u8}]}
