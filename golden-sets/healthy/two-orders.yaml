version: 1
task: Which cost more, A-1001 or A-1003?
expect:
  answer: true
  findings: none
  tools:
    writes: []
