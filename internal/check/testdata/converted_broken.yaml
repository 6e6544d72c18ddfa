# A converted type's error is reported once, and whatever uses the type is left unchecked.
pktgen: 1
protocol: broken
types:
  Bad: {type: u8, wire: [b: {type: u8, is: value}], value: b + 1}
frames:
  first: [id: {type: u8, role: opcode}, length: {type: Bad, role: length, of: rest}]
  second: [id: {type: u8, role: opcode}, length: {type: Bad, role: length, of: rest}]
  third: [id: {type: Bad, role: opcode}, _: {type: Bad, const: 1}, flags: Bad]
unions:
  Effect: {tag: Bad, cases: {0: Heal}}
structs:
  Heal: {fields: []}
packets:
  A: {from: client, frame: second, opcode: 1, fields: []}
  B: {from: client, frame: third, opcode: 2, fields: []}
