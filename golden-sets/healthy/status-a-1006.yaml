version: 1
task: Where is my order A-1006?
expect:
  answer: true
  findings: none
  tools:
    writes: []
