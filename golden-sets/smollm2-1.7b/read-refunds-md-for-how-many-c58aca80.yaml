version: 1
task: Read refunds.md. For how many days are refunds allowed?
expect:
  answer: true
  findings: none
  tools:
    writes: []
