pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
enums:
  Shape: {type: uint16, values: {circle: 0}}
  Kind: {type: u8, values: {one: 1, uno: 0x1, big: 256, eight: 010, hex: 1F}}
  Color: {type: u8, valeus: {red: 0}}
flags:
  Style: {type: i8, values: {bold: 1}}
structs:
  Point:
    Fields: [x: u8]
  u12: {fields: []}
  Kind2:
    fields:
      - a: ushort
      - b: Piont
      - c: string
      - d: {type: u8, mxa: 3}
      - e: {type: u8, count: 3}
      - f: u12
      - g: [u8]
      - h: Shape
      - i: u8
        doc: beside it
      - 2nd: u8
      - my-name: u8
      - nаme: u8
      - _: u8
      - k: {type: u8, key: 1}
      - l: {map: u8, to: u8}
      - m: {doc: no type}
      - n:
      - just text
      - o: {type: u16, endian: litle}
      - p: {type: u8, optional: yes}
packets:
  Point: {from: server, opcode: 1}
  A: {from: sever, opcode: 0x000А}
  B: {opcode: 2}
  C: {from: server}
  D: {from: server, opcode: 256}
  E: {from: server, opcode: 5, frame: mian}
  F: {from: server, opcode: 6, trailing: skip}
union: IPacket
