meta: {id: auras, endian: be}
seq:
  - {id: id, type: u1, valid: 0xBF}
  - {id: length, type: u2}
  - {id: subcommand, type: u2, valid: 0xFACE}
  - {id: command, type: u2, valid: 0x3C}
  - {id: type, type: u1, valid: {max: 1}}
  - {id: num_items, type: u2}
  - {id: items, type: item, repeat: expr, repeat-expr: num_items}
types:
  item:
    seq:
      - {id: graphic, type: u2, if: _parent.type == 0}
      - {id: serial, type: u4, if: _parent.type == 1}
      - {id: color, type: u4}
      - {id: offset_x, type: s2}
      - {id: offset_y, type: s2}
      - {id: radius, type: u1}
      - {id: saturation, type: u1}
