pktgen: 1
outputs:
  - {schema: words.yaml, target: go, out: words}
  - {schema: terms.yaml, target: go, out: terms}
  - {schema: words.yaml, target: runuo, out: runuo, self-test: true}
  - {schema: words.yaml, target: modernuo, out: modernuo, self-test: true}
  - {schema: terms.yaml, target: messagepack, out: messagepack, namespace: Terms, self-test: true}
  - {schema: words.yaml, target: markdown, out: docs}
  - {schema: terms.yaml, target: markdown, out: docs}
