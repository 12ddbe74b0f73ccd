version: 1
task: Where is my order A-1001?
expect:
  answer: true
  findings: none
  tools:
    writes: []
