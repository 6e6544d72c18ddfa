pktgen: 1
outputs:
  - {schema: duel.yaml, target: go, out: duel}
