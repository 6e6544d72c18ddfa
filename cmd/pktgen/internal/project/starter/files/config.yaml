# yaml-language-server: $schema=pktgen.schema.json
pktgen: 1
outputs:
  - schema: NAME.yaml
    target: go
    out: NAME
    with: [stream, values, json]
  # - schema: NAME.yaml
  #   target: runuo
  #   out: Scripts/NAME
