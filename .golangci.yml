version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - gochecksumtype
    - gocritic
    - misspell
    - nilerr
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [mosquitto]
    # A default clause does not excuse a missing case: a new construct must be placed by hand.
    gochecksumtype:
      default-signifies-exhaustive: false
    exhaustive:
      default-signifies-exhaustive: false
      check: [switch, map]
      # Unknown numbers are valid on the wire, so a protocol's enums are open. The others are not ours.
      ignore-enum-types: '/generated/go/|^reflect\.|^time\.|^go/|/go-yaml/|/gopacket/'
  exclusions:
    rules:
      - linters: [exhaustive]
        path: '\.gen(_test)?\.go$'
      # Only generated code calls these. TestEveryHelperIsCopiedForSomeSchema finds the dead ones.
      - linters: [unused]
        path: 'gen/golang/internal/wire/'
      # How many cases there are depends on the schema.
      - linters: [gocritic]
        text: singleCaseSwitch
        path: '\.gen\.go$'
    # Generated code is held to the same standard as the rest.
    generated: disable
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
