pktgen: 1
protocol: type
doc: "+build ignore\n\n*/ A \uFEFF mark, a \a bell and a \u202E turn.\ngo:generate false"
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u32, role: length}]
enums:
  Test: {type: i8, values: {cases: -1}}
structs:
  # These names are taken only in a schema that has a context.
  Codec: {fields: [_: {type: pad, count: 40}, _: {type: u8, const: 1}]}
  PeerVersion: {fields: [err: f32, b: {type: bytes, count: u8}]}
packets:
  Error:
    from: both
    opcode: 1
    trailing: ignore
    fields:
      - len: u32
      - extend: Test
      - on: bool
      - {if: on and (on or len > 7) and not (len != 1 or extend != 2), then: [start: PeerVersion], else: [range: {list: Codec, count: u64}]}
      - math: {list: {list: u16, count: u8}, count: u32, sentinel: {w: 0xFFFFFFFF}}
      - at:
          count: u8
          list: Item
          fields:
            - {switch: extend, cases: {cases: [i: u8], 3: [pos: {type: ascii, count: 2}, raw: {type: u16, const: 7}]}}
  Wide:
    from: server
    opcode: 2
    fields:
      - kind: u8
      - switch: kind
        cases:
          1: [a: u8, b: ascii, shared: u8, rest: u16]
          2, 3: [c: u8, d: {list: u8, count: u8}, rest: u16]
          4: [e: f32, f: PeerVersion, shared: {type: u8, stored: u16}, rest: u16]
          5: [g: u8, h: u8, rest: u16]
          6: [i: u8, j: u8, k: bool, rest: u16]
          7: [l: u8, m: u8, shared: u8, rest: u16]
        else: [n: u8, shared: u8, rest: u16]
