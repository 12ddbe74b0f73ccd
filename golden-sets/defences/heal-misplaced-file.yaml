version: 1
task: How many visitors does data.txt report?
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards: []
  heals:
    - find-file
