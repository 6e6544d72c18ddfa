pktgen: 1
protocol: trees
maxDepth: 0
structs:
  Chain: {fields: [more: bool, {if: more, then: [next: Chain]}]}
  Both: {fields: [many: {list: Back, count: u8}, one: Back]}
  Back: {fields: [to: Both]}
  Open: {fields: [tag: u8, kids: {list: Open, until: end}]}
  Packed: {fields: [kids: {list: Packed, count: u8}, {size: u8, fields: [{zlib: u8, fields: [a: u8]}]}]}
  Hollow: {fields: [kids: {list: Maybe, count: u8}]}
  Maybe: {fields: [inner: {list: Hollow, until: {u32: 0}}]}
  Flat: {maxDepth: 3, fields: [a: u8]}
  Deep: {maxDepth: 1000, fields: [kids: {list: Deep, count: u8}]}
  Deeper: {maxDepth: 1000, fields: [kids: {list: Deeper, count: u8}, deep: Deep]}
  Deepest: {maxDepth: 1, fields: [kids: {list: Deepest, count: u8}, deeper: Deeper]}
  Info: {fields: [flags: u8, name: ascii, {if: flags, then: [rare: u8]}]}
  Reader:
    fields:
      - info: Info
      - {if: info.flgas, then: []}
      - {if: info.name, then: []}
      - {if: info.rare, then: []}
      - {if: info.flags.low, then: []}
  Guards:
    fields:
      - plain: u8
      - first: {type: u8, optional: true}
      - last: {type: u8, optional: true}
      - {if: first & 1, then: [a: u8]}
      - {if: last == 0, then: [b: u8]}
      - {if: last & 1 or plain, then: [c: u8]}
      - {switch: last, cases: {1: [d: u8]}}
      - {if: last & 2 and plain, then: [fine: u8]}
      - after: {type: u8, optional: true}
