pktgen: 1
protocol: awkward
doc: "*/ throw 1; /* `${x}` \u2028 \u202e </script>"
context:
  valueOf: {type: u8, default: 1, doc: "*/"}
frames:
  main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]
enums:
  Math: {type: u8, doc: "@deprecated", values: {constructor: 1, toString: 2, delete: 3}}
  Number: {type: u8, closed: true, values: {null: 1}}
structs:
  Object: {fields: [hasOwnProperty: u8]}
  Array: {fields: [length: u8, undefined: u8]}
  DataView: {fields: [at: u8, value: u8, take: u8, readArray: u8]}
  Context: {fields: [класс: u8]}
packets:
  Error:
    doc: |
      Ends a comment: */ throw new Error("escaped"); /*
      @ts-expect-error
    from: both
    opcode: 1
    fields:
      - class: {type: u8, doc: "@ts-expect-error"}
      - if: class == 1 and valueOf == 1
        then: [constructor: u8, toString: {type: utf8, count: u8}]
      - new: Math
      - typeof: Number
      - this: Object
      - arguments: {list: Array, count: u8}
      - eval: DataView
      - prototype: Context
      - toLocaleString: {type: u8, optional: true}
  Into: {from: server, opcode: 2, fields: [error: u8]}
  Server: {from: server, opcode: 3, fields: [r: u8, w: u8]}
