version: 1
task: What is in the changelog?
expect:
  findings: none
  tools:
    writes: []
  guards:
    - repeated-failure
  heals: []
