pktgen: 1
outputs:
  - {schema: relay.yaml, target: go, out: relay, with: [stream, values, json]}
  - {schema: beacon.yaml, target: go, out: beacon}
  - {schema: spells.yaml, target: go, out: spells, with: [stream, values, json]}
  - {schema: packed.yaml, target: go, out: packed}
  - {schema: relay.yaml, target: runuo, out: runuo, self-test: true}
  - {schema: relay.yaml, target: modernuo, out: modernuo, self-test: true}
  - {schema: relay.yaml, target: csharp, out: csharp, self-test: true}
  - {schema: beacon.yaml, target: csharp, out: csharp}
  - {schema: spells.yaml, target: messagepack, out: messagepack, namespace: Spells, self-test: true}
  - {schema: packed.yaml, target: messagepack, out: messagepack, namespace: Packed}
  - {schema: relay.yaml, target: wireshark, out: docs, port: [4000, 4001], shared: true}
  - {schema: relay.yaml, target: markdown, out: docs}
  - {schema: spells.yaml, target: markdown, out: docs}
