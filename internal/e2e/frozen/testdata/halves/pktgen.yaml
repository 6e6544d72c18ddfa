pktgen: 1
outputs:
  - {schema: half.yaml, target: runuo, out: runuo}
  - {schema: half.yaml, target: modernuo, out: modernuo}
