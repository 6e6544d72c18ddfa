pktgen: 1
protocol: formulas
frames:
  main: [id: {type: u8, role: opcode}]
types:
  Char: {type: u8, max: 252, wire: [digit: {type: u8, is: value + 1}], value: digit - 1}
unions:
  Effect: {tag: u8, cases: {0: Damage, 1: Miss}}
structs:
  Damage: {fields: [amount: Char]}
  Miss: {fields: []}
packets:
  Cast:
    from: server
    opcode: 1
    fields:
      - n: {type: u8, is: len(targets) + 1}
      - targets: {list: u16, count: n - 1}
      - effect: Effect
      - range: {type: u8, nullable: true}
