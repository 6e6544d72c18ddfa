# Datagrams with a trailer, contexts with limits, packets that exist only in some states, and an optional union.
pktgen: 1
protocol: frames
datagram: true
enums:
  Stage: {type: u8, closed: true, values: {hello: 0, lobby: 1}}
context:
  stage: {type: Stage, default: hello}
  client: {type: version, default: 7.0, min: 6.0, max: 7.9}
frames:
  main: {fields: [id: {type: u8, role: opcode}], trailer: [first: {type: u16, const: 1}, second: {type: u8, const: 2}]}
unions:
  Gift: {tag: u8, cases: {1: Gold}}
structs:
  Gold: {fields: [amount: u8]}
packets:
  Hello: {from: client, opcode: 1, when: stage == hello, sets: {stage: lobby}, fields: [x: u8, {if: client >= 7.0.1, then: [z: u8]}]}
  Rest: {from: client, opcode: 1, when: stage == lobby, fields: [rest: {type: bytes, until: end}]}
  Last: {from: server, opcode: 2, fields: [gift: {type: Gift, optional: true}]}
