# A long shared case, as a YAML dumper writes it.
pktgen: 1
protocol: wrapped
structs:
  Event:
    fields:
    - kind: u8
    - switch: kind
      cases:
        ? 1, 2, 3,
          4, 2, 5
        : - a: u8
          - b: u88
        ? 6,
          700
        : []
