pktgen: 1
outputs:
  - {schema: door.yaml, target: go, out: door, with: [stream]}
  - {schema: till.yaml, target: go, out: till}
