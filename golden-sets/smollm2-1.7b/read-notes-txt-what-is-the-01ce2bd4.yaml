version: 1
task: Read notes.txt. What is the wifi password?
expect:
  answer: true
  findings: none
  tools:
    writes: []
