version: 1
task: What does C:\missing.txt say?
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards:
    - local-path
  heals: []
