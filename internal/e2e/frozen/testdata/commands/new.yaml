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
    fields: [y: u16, x: u16, heading: u8]
  Say:
    from: server
    opcode: 3
    fields:
      - text: ascii
      - if: client >= 2.0
        then: [hue: u16]
      - zlib: u16
        fields: [font: u8]
  Quit: {from: client, opcode: 4}
