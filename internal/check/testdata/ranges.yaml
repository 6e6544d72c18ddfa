pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}]
enums:
  Era: {type: u8, values: {first: 1, second: 2, third: 3}}
context:
  proto: {type: u16, default: 2, min: 1, max: 2}
  low: {type: u8, default: 0, min: 1}
  client: {type: version, default: 7.0, max: 6.0.1}
  era: {type: Era, default: third, min: first, max: second}
  crossed: {type: u8, default: 1, min: 2, max: 1}
  wide: {type: u8, default: 1, max: 256}
  misspelled: {type: Era, default: first, max: secnd}
  flag: {type: bool, default: true, min: true}
packets:
  Future: {from: server, opcode: 1, when: proto >= 3}
  Ready:
    from: server
    opcode: 2
    fields: [{if: proto >= 3, then: [later: u8]}]
    examples:
      - {context: {proto: 1}, bytes: "02"}
      - {context: {proto: 3}, bytes: "0200"}
