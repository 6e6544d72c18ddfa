pktgen: 1
outputs:
  - {schema: schema/orion.yaml, target: go, out: generated/go/orion, with: [stream, values]}
  - {schema: schema/uo.yaml, target: go, out: generated/go/uo, with: [stream, values]}
  - {schema: schema/deathroom.yaml, target: go, out: generated/go/deathroom, with: [stream, values]}
  - {schema: schema/litenetlib.yaml, target: go, out: generated/go/litenetlib, with: [stream, values]}
  - {schema: schema/orion.yaml, target: runuo, out: generated/runuo/orion}
  - {schema: schema/orion.yaml, target: modernuo, out: generated/modernuo/orion}
  - {schema: schema/orion.yaml, target: typescript, out: generated/typescript}
  - schema: schema/deathroom.yaml
    target: messagepack
    out: generated/messagepack/deathroom
    namespace: DeathRoom.Common.Network
    types-namespace: DeathRoom.Common.Dto
  - {schema: schema/orion.yaml, target: markdown, out: generated/markdown}
  - {schema: schema/uo.yaml, target: markdown, out: generated/markdown}
  - {schema: schema/deathroom.yaml, target: markdown, out: generated/markdown}
  - {schema: schema/litenetlib.yaml, target: markdown, out: generated/markdown}
  - {schema: examples/consumer/scores.yaml, target: go, out: examples/consumer/scores, with: [stream]}
  - {schema: bench/bits/arena/schema.yaml, target: go, out: bench/bits/arena}
  - {schema: bench/messagepack/plain/schema.yaml, target: go, out: bench/messagepack/plain}
  - {schema: examples/protocols/minecraft.yaml, target: go, out: bench/varint/minecraft, packets: [Handshake]}
  - {schema: bench/formulas/game/schema.yaml, target: go, out: bench/formulas/game}
  - {schema: examples/protocols/mqtt.yaml, target: go, out: bench/varint/mqtt, packets: [Publish]}
  - {schema: examples/shard/appraisal.yaml, target: go, out: examples/shard/appraisal}
  - {schema: examples/arena/arena.yaml, target: go, out: examples/arena/packets, package: packets}
  - {schema: examples/arena/arena.yaml, target: csharp, out: examples/arena/client/Packets, namespace: Arena}
  - {schema: examples/arena/arena.yaml, target: typescript, out: examples/arena/web/page/packets}
  - {schema: runtime/internal/ownpackets/schema.yaml, target: go, out: runtime/internal/ownpackets}
  - {schema: schema/orion.yaml, target: wireshark, out: generated/wireshark}
  - {schema: schema/uo.yaml, target: wireshark, out: generated/wireshark, port: 2593}
  - {schema: schema/deathroom.yaml, target: wireshark, out: generated/wireshark, port: 9050}
