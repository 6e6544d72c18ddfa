pktgen: 1
protocol: bits
frames:
  bare: [id: {type: u8, role: opcode}]
structs:
  Spot: {fields: [x: {type: f32, stored: i12, step: 0.5, near: 4}]}
packets:
  Known:
    from: server
    opcode: 1
    bits: lsb
    fields: [far: u40, wide: {type: i32, min: -5}, set: bool, {if: set, then: [level: u3]}, last: u5]
  Moves: {from: server, opcode: 2, bits: msb, fields: [moves: {list: {changes: Spot}, count: u4}]}
