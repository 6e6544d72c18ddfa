pktgen: 1
protocol: quest
maxMemory: 1048576
enums:
  Stage: {type: u8, values: {hello: 0, play: 1}}
context:
  stage: {type: Stage, default: hello}
  slots: {type: u8, default: 1, max: 3}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
  bare: [id: {type: u8, role: opcode}]
unions:
  Reward: {tag: u8, cases: {0: Gold, 1: Key, 2: Nothing, 3: Chest, 4: Wide}}
structs:
  Gold: {value: true, fields: [amount: u8]}
  Key: {fields: [id: guid, pin: {type: u16, secret: true}]}
  Nothing: {fields: []}
  Chest: {fields: [inside: Reward]}
  Wide: {value: true, fields: [big: bool, {if: big, then: [a: guid, b: guid, c: guid, d: guid]}]}
packets:
  Hello: {from: client, frame: main, opcode: 0xE0, when: stage == hello, sets: {stage: play}}
  Act: {from: client, frame: main, opcode: 0xE0, when: stage == play, fields: [perSlot: {type: bytes, count: slots}]}
  Grow: {from: both, frame: main, opcode: 0xE1, sets: {slots: slots + by, stage: play}, fields: [by: u8]}
  Loot:
    from: server
    frame: main
    opcode: 0xE2
    when: stage == play
    fields: [rewards: {list: Reward, count: u16}, key: {type: Key, nullable: true}, note: {type: utf8, nullable: true}, id: {type: guid, nullable: true}]
  Names:
    from: server
    frame: bare
    opcode: 1
    fields: [name: utf8, {size: u8, fields: [codes: {list: u8, count: len(name)}]}]
