# Any zlib stream after a length, and a type with a name that the module imports.
pktgen: 1
protocol: zipped
frames: {main: [id: {type: u8, role: opcode}]}
datagram: true
structs:
  Unzlib: {fields: [size: u8]}
packets:
  Zipped: {from: server, opcode: 0, fields: [{zlib: u32, fields: [data: {type: bytes, until: end}]}]}
