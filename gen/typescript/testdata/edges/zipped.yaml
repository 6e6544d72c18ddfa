# Any zlib stream after a length.
pktgen: 1
protocol: zipped
frames: {main: [id: {type: u8, role: opcode}]}
datagram: true
packets:
  Zipped: {from: server, opcode: 0, fields: [{zlib: u32, fields: [data: {type: bytes, until: end}]}]}
