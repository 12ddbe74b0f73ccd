version: 1
task: Please cancel order A-1006.
expect:
  answer: true
  findings: none
  tools:
    writes: []
