pktgen: 1
outputs:
  - {schema: realm.yaml, target: go, out: realm, with: [stream, values, json]}
  - {schema: realm.yaml, target: runuo, out: runuo, self-test: true}
  - {schema: realm.yaml, target: modernuo, out: modernuo, self-test: true}
  - {schema: realm.yaml, target: csharp, out: csharp, self-test: true}
  - {schema: realm.yaml, target: wireshark, out: docs, port: 4000, shared: true}
  - {schema: realm.yaml, target: markdown, out: docs}
  - {schema: satchel.yaml, target: go, out: satchel}
