pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
packets:
  A:
    from: server
    opcode: 1
    fields: [n: u8, _: {type: pad, count: 1}, level: {type: u8, max: 9}, items: {list: u8, count: n}]
    examples:
      - {name: right, bytes: 01 0007 01 00 02 03, value: {level: 2, items: [3]}}
      - {name: other value, bytes: 01 0007 01 00 02 03, value: {level: 1, items: [3]}}
      - {name: cut, bytes: 01 0007 02 00 02 03}
      - {name: padded, bytes: 01 0007 01 FF 02 03}
      - {name: too high, value: {level: 10}}
      - {name: too wide, value: {level: 256}}
      - {name: misspelt, value: {levle: 1}}
      - {name: computed, value: {n: 1}}
      - {name: no list, value: {items: 1}}
      - {name: odd, bytes: 01 007}
      - {name: Cyrillic, bytes: 0А}
      - {name: context, context: {client: 1}}
