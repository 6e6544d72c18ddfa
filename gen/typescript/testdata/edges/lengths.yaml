# A length with an offset, so that it can be negative, in a header whose width varies.
pktgen: 1
protocol: lengths
frames:
  main:
    - length: {type: u8, stored: varint, role: length, of: body, offset: 1}
    - id: {type: u16, stored: varint, role: opcode}
packets:
  Near: {from: both, opcode: 2, fields: [rest: {type: bytes, until: end}]}
  Far: {from: both, opcode: 300, fields: []}
