pktgen: 1
protocol: loose
encoding: msgpack
envelope: none
maxMemory: 65536
packets:
  Paint:
    from: both
    fields: [rgb: bytes, extra: any, owners: {map: guid, to: {type: any, nullable: true}}]
