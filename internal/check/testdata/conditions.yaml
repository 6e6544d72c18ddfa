pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
context:
  client: {type: version, default: 7.0.61.0}
  mode: {type: f32, default: 1}
  other: {type: version, default: 7.x}
enums:
  Shape: {type: u8, values: {circle: 0, line: 1}}
  Size: {type: u8, values: {small: 0}}
packets:
  A:
    from: server
    opcode: 1
    fields:
      - a: u8
      - big: u64
      - signed: i8
      - on: bool
      - shape: Shape
      - size: Size
      - text: ascii
      - n: u8
      - magic: {type: u8, const: 1}
      - {if: a == 1 && on, then: []}
      - {if: a = 1, then: []}
      - {if: "!on", then: []}
      - {if: a || 1, then: []}
      - {if: a @ 1, then: []}
      - {if: (a == 1, then: []}
      - {if: a ==, then: []}
      - {if: a == 1 AND on, then: []}
      - {if: a == 256, then: []}
      - {if: a == -1, then: []}
      - {if: shap == 1, then: []}
      - {if: shape == cirlce, then: []}
      - {if: shape == size, then: []}
      - {if: big == signed, then: []}
      - {if: on < true, then: []}
      - {if: on == a, then: []}
      - {if: on & 1, then: []}
      - {if: a & 256, then: []}
      - {if: 1 == 2, then: []}
      - {if: a == a, then: []}
      - {if: 1 < a < 3, then: []}
      - {if: text, then: []}
      - {if: n > 256, then: []}
      - {if: magic, then: []}
      - {if: later, then: []}
      - {if: client, then: []}
      - {if: client >= a, then: []}
      - {if: client >= 1.2.3.4.5, then: []}
      - {if: a == 7.0, then: []}
      - {if: on, then: [maybe: u8]}
      - {if: maybe == 1, then: []}
      - {if: on, than: []}
      - {if: on, then: [], else: fail}
      - {If: on, then: []}
      - later: {list: u8, count: n}
  B:
    from: server
    opcode: 2
    fields:
      - kind: Shape
      - switch: kind
        cases:
          circle: [x: u8, y: u8]
          0x0: [x: u16]
          line, lime: [y: {type: u8, optional: true}]
          else: []
  C:
    from: server
    opcode: 3
    fields:
      - kind: u8
      - {switch: kind, cases: {}}
      - {if: kind == 1, then: [x: u8]}
      - {if: kind == 2, then: [x: u8]}
      - {if: kind == 3, then: [kind: u8]}
