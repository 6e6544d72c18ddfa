pktgen: 1
protocol: unions
encoding: msgpack
envelope: bare
compression: zip
datagram: true
unions:
  IEmpty: {}
  ITwice: {0: Leaf, 0x0: Other, 1: Leaf, 2: u8, 3: Cast, 4: Laef, five: Named}
structs:
  Leaf: {fields: [a: {type: u8, key: first}, b: u24, c: DateTime, d: {list: u8, array: true}]}
  Other: {fields: [at: {type: timestamp, default: "2020-01-01T00:00:00Z"}, byId: {map: timestamp, to: u8}]}
  Named: {keys: names, fields: [a: u8, b: {type: u8, key: a}, c: {type: u8, key: ""}, d: {type: Inner, lenient: true, fields: [n: u8]}]}
  Value: {value: true, fields: [next: {type: Value, nullable: true}]}
  Class: {fields: [next: Class]}
packets:
  Cast: {from: both, opcode: 1, when: a, keys: strings}
