pktgen: 1
protocol: chat
maxMemory: 1 MiB
enums:
  Mood: {type: u8, values: {calm: 0, glad: 1}}
context:
  mood: {type: Mood, default: calm}
frames:
  sized: [mark: {type: u8, const: 1}, id: {type: u8, role: opcode}, length: {type: u32, role: length}]
  bare: [mark: {type: u8, const: 2}, id: {type: u8, role: opcode}]
structs:
  Node: {fields: [children: {list: Node, count: u8}]}
packets:
  Say:
    from: client
    frame: sized
    opcode: 1
    fields: [text: utf8, mood: Mood, at: f32, data: {type: bytes, count: u16}, tags: {list: ascii, count: u8}, loud: {type: bool, optional: true}]
  Names: {from: client, frame: bare, opcode: 1, fields: [names: {list: ascii, count: u32}, last: utf16be]}
  Tree: {from: client, frame: bare, opcode: 2, fields: [root: Node]}
  Smile: {from: client, frame: bare, opcode: 3, when: mood == glad}
