pktgen: 1
protocol: game
context:
  client: {type: version, default: 2.0}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  Move:
    from: client
    opcode: 2
    fields: [x: u16, y: u16, facing: u8]
  Say:
    from: server
    opcode: 3
    fields:
      - text: ascii
      - if: client >= 2.0
        then: [hue: u8]
      - zlib: u16
        fields: [font: u8]
