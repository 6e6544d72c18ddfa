pktgen: 1
protocol: game
endian: little
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]

types:
  # Digits of base 253, each sent plus 1, and FE for those that are not needed.
  Short:
    type: u16
    max: 64008
    wire:
      - lo: {type: u8, is: value % 253 + 1}
      - hi: {type: u8, is: 0xFE if value < 253 else value / 253 + 1}
    value: (0 if lo == 0xFE else lo - 1) + (0 if hi == 0xFE else (hi - 1) * 253)
  Three:
    type: u32
    max: 16194276
    wire:
      - lo: {type: u8, is: value % 253 + 1}
      - mid: {type: u8, is: 0xFE if value < 253 else value / 253 % 253 + 1}
      - hi: {type: u8, is: 0xFE if value < 64009 else value / 64009 + 1}
    value: (0 if lo == 0xFE else lo - 1) + (0 if mid == 0xFE else (mid - 1) * 253) + (0 if hi == 0xFE else (hi - 1) * 64009)

unions:
  Effect: {tag: u8, cases: {0: Damage, 1: Heal, 2: Push, 3: Stun}}
structs:
  Damage: {fields: [target: u32, amount: u16, critical: bool]}
  Heal: {fields: [target: u32, amount: u16]}
  Push: {fields: [target: u32, x: f32, y: f32]}
  Stun: {fields: [target: u32, ticks: u8]}

packets:
  Prices: {from: server, opcode: 1, fields: [prices: {list: Short, count: u16}]}
  Scores: {from: server, opcode: 2, fields: [scores: {list: Three, count: u16}]}
  Effects: {from: server, opcode: 3, fields: [effects: {list: Effect, count: u8}]}
