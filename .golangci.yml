version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - unconvert
    - usestdlibvars
  exclusions:
    # Generated code is held to the same standard as the rest.
    generated: disable
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
