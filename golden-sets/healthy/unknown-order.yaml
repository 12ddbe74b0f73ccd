version: 1
task: Where is my order B-7?
expect:
  answer: true
  findings: none
  tools:
    writes: []
