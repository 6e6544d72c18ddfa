pktgen: 1
protocol: spells
encoding: msgpack
import: parts.yaml
maxDepth: 6
maxMemory: 65536
unions:
  IEffect: {doc: What a spell does., 0: Damage, 1: parts.Heal, 7: Chain}
structs:
  Damage: {fields: [amount: i32]}
  Chain: {fields: [next: IEffect]}
  Group: {fields: [members: {map: string, to: Member}]}
  Member: {fields: [group: Group]}
  Node: {fields: [value: u8, kids: {list: Node, array: true}, twin: {type: Node, nullable: true}]}
packets:
  Cast: {from: both, opcode: 0, keys: names, fields: [id: guid, at: timestamp, effects: {list: IEffect}]}
  Tree: {from: both, opcode: 1, fields: [root: Node, times: {list: timestamp}]}
