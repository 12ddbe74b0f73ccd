version: 1
task: Calculate 4817 * 293 with code.
expect:
  answer: true
  findings: none
  tools:
    writes: []
