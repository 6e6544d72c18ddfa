pktgen: 1
outputs:
  - {schema: fleet.yaml, target: go, out: fleet, with: [stream, values, json]}
  - {schema: fleet.yaml, target: runuo, out: runuo, self-test: true}
  - {schema: fleet.yaml, target: modernuo, out: modernuo, self-test: true}
  - {schema: fleet.yaml, target: csharp, out: csharp, self-test: true}
  - {schema: fleet.yaml, target: wireshark, out: docs, port: 4000, shared: true}
  - {schema: fleet.yaml, target: markdown, out: docs}
