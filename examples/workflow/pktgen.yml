# Copy this to .github/workflows/. It checks the schemas, compares them with the
# pull request's base, and fails if the generated files are stale.
name: Protocol

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the base commit must be there
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      # Name the repository that holds pktgen, at the commit that generated your files.
      - uses: pktgen/pktgen@main
        with:
          # A pull request with the label "breaking" is not compared.
          against: ${{ !contains(github.event.pull_request.labels.*.name, 'breaking') && github.event.pull_request.base.sha || '' }}
          fail-on: wire
          # To pass one intended break and still catch the others:
          # allow: field-added:Move
          config: pktgen.yaml # its schemas are compared, and its outputs must be fresh
