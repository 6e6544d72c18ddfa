pktgen: 1
protocol: statestest
enums: {Stage: {type: u8, values: {hello: 0, lobby: 1, inGame: 2}}}
context: {stage: {type: Stage, default: hello}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length}]
  bare: [id: {type: u8, role: opcode}]
packets:
  Hello: {from: client, frame: main, opcode: 0, when: stage == hello, fields: [next: Stage]}
  Chat: {from: both, frame: main, opcode: 0, when: stage == lobby, fields: [a: u16]}
  Move: {from: both, frame: main, opcode: 0, when: stage == inGame, fields: [a: u32]}
  Jump: {from: client, frame: bare, opcode: 1, when: stage == inGame, fields: [height: {type: u8, max: 9}]}
  Quit: {from: client, frame: bare, opcode: 2}
