# A check leaves a number one value, and a condition then compares its copy with another.
pktgen: 1
protocol: narrowed
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  Pair:
    from: server
    opcode: 1
    fields:
      - copy: {type: u8, min: 2, max: 2, is: size, lenient: true}
      - {if: copy, then: [extra: u8]}
      - size: u8
