pktgen: 1
protocol: safety
enums:
  Size: {type: u8, closed: true, values: {small: 1, large: 2}}
  Mood: {type: u8, closed: maybe, values: {calm: 0}}
frames:
  main: [id: {type: u8, role: opcode}]
structs:
  Point: {fields: [x: u16]}
packets:
  Order:
    from: client
    opcode: 1
    fields:
      - a: {type: Size, min: 3}
      - b: {type: Size, const: 0}
      - c: {type: ascii, secret: sometimes}
      - d: {list: Point, count: u16, endian: little}
      - e: {list: u8, count: u8, sentinel: {none: 255, all: 255}}
      - f: {type: u8, const: 1, secret: true}
