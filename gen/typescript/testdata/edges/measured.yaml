# One packet measures a text deep in a struct, which another packet only skims.
pktgen: 1
protocol: measured
frames: {main: [id: {type: u8, role: opcode}]}
structs:
  Label: {fields: [text: {type: ascii, count: u8}]}
  Sign: {fields: [label: Label]}
packets:
  Measures: {from: server, opcode: 1, fields: [sign: Sign, marks: {list: u8, count: len(sign.label.text)}]}
  Skims: {from: server, opcode: 2, fields: [sign: Sign]}
