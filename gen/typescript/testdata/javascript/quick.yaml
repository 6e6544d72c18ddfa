pktgen: 1
protocol: quick
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
structs:
  Spot: {fields: [x: f32, y: f32]}
  Gap: {fields: [unused: {type: pad, count: 1}]}
  Unit: {fields: [id: u16, at: Spot, pin: {type: u16, max: 9999, secret: true}]}
packets:
  Utf8: {from: server, opcode: 1, fields: [text: {type: utf8, until: end}]}
  Ascii: {from: server, opcode: 2, fields: [text: ascii]}
  Page: {from: server, opcode: 3, fields: [text: {type: cp1252, until: end}]}
  Units: {from: server, opcode: 4, fields: [units: {list: Unit, count: u16}, gaps: {list: Gap, count: u8}]}
