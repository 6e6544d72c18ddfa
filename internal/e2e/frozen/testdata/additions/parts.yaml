pktgen: 1
protocol: parts
encoding: msgpack
keys: names
structs:
  Heal: {fields: [caster: {type: string, key: by}]}
