pktgen: 1
protocol: faulty
encoding: msgpack
doc: item #3
packets:
  Move:
    from: client
    opcode: 1
    fields:
      - x: ushort
