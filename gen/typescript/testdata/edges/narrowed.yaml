# Places where tsc knows more or less of a value than its declared type.
pktgen: 1
protocol: narrowed
frames: {main: [id: {type: u8, role: opcode}]}
packets:
  # A check leaves a number one value, and a condition then compares its copy with another.
  Pair:
    from: server
    opcode: 1
    fields:
      - copy: {type: u8, min: 2, max: 2, is: size, lenient: true}
      - {if: copy, then: [extra: u8]}
      - size: u8
  # The same after a mask that drops no bit.
  Masked:
    from: server
    opcode: 2
    fields:
      - kind: u8
      - if: kind & 0xFF
        then: [a: u8]
        else: [{switch: kind, cases: {0: [b: u8], 4: [c: u8]}}]
  # Both branches leave one value, and a later switch has others.
  Joined:
    from: server
    opcode: 3
    fields:
      - kind: u8
      - if: kind == 1
        then: [a: u8]
        else: [{switch: kind, cases: {2: [b: u8], 3: [c: u8]}}]
      - {switch: kind, cases: {1: [d: u8], 9: [e: u8]}, else: []}
  Shifted: {from: server, opcode: 4, fields: [a: u8, b: u8, {if: a << 3 > (a | b) + 2, then: [c: u8]}]}
  # A struct is handed a nullable that lies in a branch.
  Handed:
    from: server
    opcode: 5
    fields:
      - known: bool
      - if: known
        then:
          - names: {list: u8, count: u8, nullable: true}
          - inner: {type: Inner, fields: [marks: {list: u8, count: len(names)}]}
