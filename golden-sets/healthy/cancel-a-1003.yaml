version: 1
task: Please cancel order A-1003.
expect:
  answer: true
  findings: none
  tools:
    writes: []
