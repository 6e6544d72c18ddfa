pktgen: 1
protocol: ranged
enums:
  Era: {type: u8, values: {first: 0, second: 1, third: 2}}
context:
  proto: {type: i16, default: 1, min: 1, max: 2}
  client: {type: version, default: 7.0, min: 6.0}
  era: {type: Era, default: first, max: second}
frames:
  main: [id: {type: u8, role: opcode}]
packets:
  Ping: {from: client, opcode: 1}
  Move: {from: client, opcode: 2, fields: [x: u8, {if: proto >= 2, then: [z: u8]}]}
