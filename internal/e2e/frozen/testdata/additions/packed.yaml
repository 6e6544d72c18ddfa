pktgen: 1
protocol: packed
encoding: msgpack
envelope: none
compression: lz4
keys: names
packets:
  Note: {from: both, keys: indexes, fields: [text: string]}
