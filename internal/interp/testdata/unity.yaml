pktgen: 1
protocol: unity
encoding: msgpack
compression: lz4
unions:
  IEffect: {0: Damage, 5: Chain}
structs:
  Damage: {value: true, fields: [amount: i32]}
  Chain: {maxDepth: 2, fields: [next: IEffect]}
packets:
  Named: {from: both, opcode: 1, keys: names, fields: [id: u8, name: {type: string, key: N, default: x}]}
  Time: {from: both, opcode: 2, fields: [at: timestamp]}
  Id: {from: both, opcode: 3, fields: [id: guid]}
  Cast: {from: both, opcode: 4, fields: [effect: IEffect]}
  Text: {from: both, opcode: 5, fields: [text: string]}
