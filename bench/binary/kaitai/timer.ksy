meta: {id: timer, endian: be}
seq:
  - {id: id, type: u1, valid: 0xBF}
  - {id: length, type: u2}
  - {id: subcommand, type: u2, valid: 0xFACE}
  - {id: command, type: u2, valid: 0x39}
  - {id: timer_id, type: u4}
  - {id: position, type: u1}
  - {id: style, type: u2}
  - {id: shape, type: u2}
  - {id: lifetime, type: u4}
  - {id: x, type: s2}
  - {id: y, type: s2}
  - {id: has_name, type: u1}
  - {id: name, type: strz, encoding: UTF-16BE, if: has_name != 0}
  - {id: font, type: u1, if: has_name != 0}
  - {id: text_color, type: u2, if: has_name != 0}
  - {id: background_color, type: u4}
  - {id: reverse, type: u1}
  - {id: show_counter, type: u1}
  - {id: serial, type: u4}
  - {id: radius, type: u2, if: shape == 0}
  - {id: width, type: u2, if: shape != 0}
  - {id: height, type: u2, if: shape != 0}
  - {id: has_icon, type: u1}
  - {id: icon_position, type: u1, if: has_icon != 0}
  - {id: icon_graphic, type: u2, if: has_icon != 0}
  - {id: icon_color, type: u2, if: has_icon != 0}
  - {id: icon_x, type: s2, if: has_icon != 0}
  - {id: icon_y, type: s2, if: has_icon != 0}
  - {id: icon_width, type: u2, if: has_icon != 0}
  - {id: icon_height, type: u2, if: has_icon != 0}
  - {id: num_color_stages, type: u1}
  - {id: color_stages, type: stage, repeat: expr, repeat-expr: num_color_stages}
types:
  stage:
    seq:
      - {id: percent, type: u1}
      - {id: text_color, type: u2}
      - {id: background_color, type: u4}
      - {id: icon_color, type: u2}
