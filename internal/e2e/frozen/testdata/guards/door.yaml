pktgen: 1
protocol: door
endian: little
enums:
  Lock: {type: u8, closed: true, values: {open: 0, shut: 1}}
flags:
  Rights: {type: u8, closed: true, values: {enter: 1, invite: 4}}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u8, role: length, max: 100}]
packets:
  Knock:
    from: server
    opcode: 1
    fields:
      - password: ascii
      - pin: {type: u16, max: 9999, secret: true}
      - lock: Lock
      - rights: Rights
      - note: {type: utf8, count: {type: u8, offset: 1, max: 9}, sentinel: {noNote: 0}}
      - lowest: {list: u12, count: u12}
      - highest: {list: u12, count: u12, endian: big}
