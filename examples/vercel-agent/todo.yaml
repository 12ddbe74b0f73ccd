version: 1
task: What is on my list?
expect:
  answer: true
  findings: none
  tools:
    writes: []
