pktgen: 1
protocol: twice
encoding: msgpack
packets:
  A: {from: both, opcode: 1}
  B: {from: both, opcode: 1}
