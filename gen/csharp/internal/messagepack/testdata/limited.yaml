pktgen: 1
protocol: shop
encoding: msgpack
enums:
  Size: {type: u8, closed: true, values: {small: 0, large: 1}}
packets:
  Buy:
    from: client
    opcode: 0
    fields:
      - quantity: {type: i32, min: 1, max: 99}
      - discount: {type: f32, min: 0, max: 1}
      - size: Size
      - tip: {type: u8, max: 10, lenient: true}
      - note: string
      - tags: {list: string}
      - password: string
