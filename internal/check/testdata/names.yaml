pktgen: 1
protocol: test
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
enums:
  Mode: {type: u8, values: {fast_run: 0, fastRun: 1}}
structs:
  point: {fields: [x: u8]}
  Point: {fields: [x: u8]}
packets:
  A:
    from: server
    opcode: 1
    fields:
      - timer_id: u8
      - timerId: u8
      - encodedSize: u8
      - hasSpeed: bool
      - speed: {type: u8, optional: true}
