pktgen: 1
outputs:
  - {schema: vault.yaml, target: go, out: vault}
  - {schema: arena.yaml, target: go, out: game, package: arena}
  - {schema: orion, target: go, out: orion, packets: [Features]}
  - {schema: vault.yaml, target: runuo, out: runuo, self-test: true}
  - {schema: vault.yaml, target: modernuo, out: modernuo, self-test: true}
  - {schema: orion, target: runuo, out: runuo, namespace: Custom.Net, prefix: Extra, packets: [Features]}
  - {schema: arena.yaml, target: messagepack, out: messagepack, namespace: Game.Network, types-namespace: Game.Dto, self-test: true}
  - {schema: vault.yaml, target: markdown, out: docs}
