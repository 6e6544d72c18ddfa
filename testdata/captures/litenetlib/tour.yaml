pktgen: 1
protocol: tour
datagram: true
endian: little
frames:
  main: [id: {type: u8, role: opcode}]
packets:
  Count: {from: both, opcode: 1, fields: [n: u32, filling: {type: bytes, until: end}]}
