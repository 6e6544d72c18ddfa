pktgen: 1
protocol: unitytest
doc: Ordinary MessagePack-CSharp models, for which testdata/vectors/messagepack-csharp.json.gz has the library's own bytes.
encoding: msgpack
compression: lz4
maxMemory: 1 MiB

unions:
  IEffect: {0: Damage, 1: Heal, 300: Chain, -2: Push}

structs:
  Damage:
    fields: [amount: i32]
  Heal:
    keys: names
    fields:
      - by: {type: string, nullable: true}
  Chain:
    fields: [next: IEffect]
  Push:
    value: true
    fields: [x: f32, y: f32]
  Node:
    maxDepth: 8
    fields:
      - v: i32
      - kids: {list: Node}
      - named: {map: string, to: Node}
      - next: {type: Node, nullable: true}

packets:
  Profile:
    from: server
    opcode: 0
    keys: names
    fields:
      - name: {type: string, default: guest}
      - level: {type: i32, default: 1, key: lvl}
      - id: guid
      - seen: {type: timestamp, nullable: true, key: последний раз}
      - friends: {list: guid, array: true}
  Stamps:
    from: both
    opcode: 1
    fields:
      - times: {list: timestamp, array: true}
  Cast:
    from: client
    opcode: 2
    fields:
      - effects: {list: IEffect}
      - last: IEffect
  Tree:
    from: server
    opcode: 3
    fields: [root: Node]
  Chat:
    from: both
    opcode: 4
    fields:
      - lines: {list: string}
      - blob: bytes
