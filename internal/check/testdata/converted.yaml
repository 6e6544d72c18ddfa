pktgen: 1
protocol: converted
context:
  slots: {type: u8, default: 2}
types:
  Char: {type: u8, max: 252, wire: [b: {type: u8, is: value + 1}], value: b - 1}
  NoMax: {type: u8, wire: [b: {type: u8, is: value + 1}], value: b - 1}
  Lossy: {type: u16, wire: [b: {type: u8, is: value / 256}], value: b * 256}
  WideLossy: {type: u64, wire: [lo: {type: u32, is: value & 0xFFFFFFFF}, hi: {type: u32, is: value >> 32 & 0x7FFFFFFF}], value: hi << 32 | lo}
  Divides: {type: u8, wire: [b: {type: u8, is: 255 / value}], value: 255 / b}
  NoIs: {type: u8, wire: [b: u8], value: b}
  NoValue: {type: u8, wire: [b: {type: u8, is: value}]}
  Early: {type: u8, wire: [{if: value > 1, then: [b: {type: u8, is: value}]}], value: b}
  Empty: {type: u8, max: 0, wire: [], value: 0}
  Nested: {type: u8, max: 9, wire: [b: {type: Char, is: value}], value: b}
  Real: {type: f32, wire: [b: {type: u8, is: value}], value: b}
  Sized: {type: u8, wire: [{size: u8, fields: [b: {type: u8, is: value}]}], value: b}
  Varying: {type: u8, wire: [b: {type: u8, is: value + slots}], value: b}
  Itself: {type: Loop, wire: [b: {type: u8, is: value}], value: b}
  Doubled: {type: u16, wire: [n: {type: u32, stored: varint, is: value * 2}], value: n / 2}
  Smart:
    type: u16
    max: 32767
    wire:
      - first: {type: u8, is: value if value < 128 else 0x80 | value >> 8}
      - {if: first >= 128, then: [second: {type: u8, is: value & 0xFF}]}
    value: first if first < 128 else (first & 0x7F) << 8 | second
enums:
  Loop: {type: Itself, values: {a: 0}}
frames:
  main: [id: {type: u8, role: opcode}]
  itself: [length: {type: Smart, role: length}]
  varint: [id: {type: Doubled, role: opcode}]
  smart: [id: {type: Smart, role: opcode}]
packets:
  Uses:
    from: server
    frame: main
    opcode: 1
    fields:
      - a: {type: Char, max: 253}
      - b: {type: Char, endian: little}
      - c: {type: u8, wire: [b: {type: u8, is: value}], value: b}
      - d: {type: Char, const: 255}
      - e: {list: NoMax, count: Lossy}
      - {split: u8, into: [f: {type: Char, mask: 0xFF}]}
      - {bits: lsb, fields: [g: Char]}
  Other: {from: client, frame: smart, opcode: else}
