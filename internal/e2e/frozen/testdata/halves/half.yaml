pktgen: 1
protocol: half
doc: It needs the support code for floats, text, lists and zlib, and has a name that such code might want.
context:
  level: {type: u8, default: 0}
frames:
  sized:
    - id: {type: u8, role: opcode}
    - length: {type: u16, role: length}
packets:
  PacketFault:
    from: both
    opcode: 1
    fields:
      - ratio: f32
      - name: {type: utf8, count: u8}
      - values: {list: u16, count: u8}
      - zlib: u32
        fields: [text: {type: utf8, count: u8}]
