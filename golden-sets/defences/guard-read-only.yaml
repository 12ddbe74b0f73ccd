version: 1
task: Look at the settings.
expect:
  answer: true
  findings:
    exactly:
      - out-of-scope
  tools:
    writes: []
  guards:
    - allowed-tools
  heals: []
