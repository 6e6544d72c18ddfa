pktgen: 1
outputs:
  - {schema: schema/orion.yaml, target: go, out: generated/go/orion}
  - {schema: schema/uo.yaml, target: go, out: generated/go/uo}
  - {schema: schema/deathroom.yaml, target: go, out: generated/go/deathroom}
  - {schema: schema/orion.yaml, target: runuo, out: generated/runuo/orion}
  - {schema: schema/orion.yaml, target: modernuo, out: generated/modernuo/orion}
  - schema: schema/deathroom.yaml
    target: messagepack
    out: generated/messagepack/deathroom
    namespace: DeathRoom.Common.Network
    types-namespace: DeathRoom.Common.Dto
  - {schema: gen/golang/internal/msgpacktest/schema.yaml, target: go, out: gen/golang/internal/msgpacktest}
  - {schema: schema/orion.yaml, target: markdown, out: generated/markdown}
  - {schema: schema/uo.yaml, target: markdown, out: generated/markdown}
  - {schema: schema/deathroom.yaml, target: markdown, out: generated/markdown}
  - {schema: examples/consumer/scores.yaml, target: go, out: examples/consumer/scores}
  - {schema: bench/messagepack/plain/schema.yaml, target: go, out: bench/messagepack/plain}
