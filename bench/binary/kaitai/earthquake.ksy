meta: {id: earthquake, endian: be}
seq:
  - {id: id, type: u1, valid: 0xBF}
  - {id: length, type: u2}
  - {id: subcommand, type: u2, valid: 0xFACE}
  - {id: command, type: u2, valid: 0x36}
  - {id: magnitude, type: u1}
  - {id: mode, type: u1}
  - {id: duration, type: u4}
  - {id: x, type: u2}
  - {id: y, type: u2}
