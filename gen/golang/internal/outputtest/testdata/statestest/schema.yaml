pktgen: 1
protocol: statestest
enums: {Stage: {type: u8, values: {hello: 0, lobby: 1, inGame: 2}}}
context: {stage: {type: Stage, default: hello, max: 2}, volume: {type: u8, default: 5}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length}]
  bare: [id: {type: u8, role: opcode}]
packets:
  Hello: {from: client, frame: main, opcode: 0, when: stage == hello, sets: {stage: next}, fields: [next: Stage]}
  Chat: {from: both, frame: main, opcode: 0, when: stage == lobby, fields: [a: u16]}
  Move: {from: both, frame: main, opcode: 0, when: stage == inGame, fields: [a: u32]}
  Jump: {from: client, frame: bare, opcode: 1, when: stage == inGame, fields: [height: {type: u8, max: 9}]}
  Quit: {from: client, frame: bare, opcode: 2}
  Start: {from: server, frame: main, opcode: 3, when: stage == lobby, sets: {stage: inGame}, fields: [level: {type: u8, max: 9}]}
  Louder: {from: both, frame: main, opcode: 4, sets: {volume: volume + by}, fields: [by: u8]}
