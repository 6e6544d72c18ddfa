pktgen: 1
protocol: till
encoding: msgpack
enums:
  Size: {type: u8, closed: true, values: {small: 0, large: 1}}
flags:
  Wrap: {type: u8, closed: true, values: {paper: 1, ribbon: 4}}
packets:
  Sale:
    from: server
    opcode: 0
    fields:
      - card: {type: string, secret: true}
      - size: Size
      - wrap: Wrap
      - tip: {type: u8, max: 10, lenient: true}
