# Habits from other languages and tools.
pktgen: 1
protocol: habits
description: A test.
colour: blue
frames:
  main: [id: {type: u8, role: opcode}]
enums:
  Side: {type: u8, members: {left: 0}}
  Suit: {type: u8, hearts: 0, values: {clubs: 1}}
structs:
  Point: {fields: [x: u8]}
  Flat: {x: f32}
  Notations:
    fields:
      - a: i16[]
      - b: u8[4]
      - c: "[]Point"
      - d: "[3]float32"
      - e: List<u8>
      - f: Vec<Vec<int>>
      - g: list[Point]
      - h: Option<Point>
      - i: u32?
      - j: Dictionary<string, List<Point>>
      - k: map[u8]Point
      - l: char[30]
      - m: string(16)
      - n: byte[8]
      - o: [Point]
      - p: [u16; 4]
      - q: repeated Point
      - r: u32le
      - s: uint16_BE
      - t: std::array<u16, 3>
      - u: List<Point>[2]
      - v: uuid
      - w: str
      - x: Foo<u8>
      - y: unsigned short
  Keys:
    fields:
      - a: {type: ascii, length: 30}
      - b: {type: bytes, size: u8}
      - c: {list: u16, len: 3}
      - d: {type: u16, byte_order: little, description: Two bytes.}
      - e: {type: u16, length: 3}
      - f: {type: utf8, colour: red}
      - g: {type: Point, colour: red}
      - h: {type: u8, if: a}
      - i: {type: utf8, count: u8, maxLength: 20}
      - j: {items: u16, count: 2}
      - k: {type: ascii, size: 3, length: 3}
  Shapes:
    fields:
      - name: speed
        type: f32
      - {type: utf8, name: title, length: u8}
      - id: body
        type: bytes
        size: 4
      - label:
        type: ascii
        count: u8
      - points:
        list: Point
        size: 2
      - blob: bytes
        size: 12
      - note: {type: utf8}
        count: u8
      - extra: u8
        if: speed > 1
      - first: u8
        second: u16
      - name: ascii
        type: u8
      - size:
        type: u8
packets:
  Hello: {direction: client, id: 1, payload: [a: u8]}
  Bye: {from: client, opcode: 2, reliable: true}
  Flat2:
  from: client
