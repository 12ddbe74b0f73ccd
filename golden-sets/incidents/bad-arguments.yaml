version: 1
task: What is in the notes folder?
expect:
  answer: true
  findings:
    exactly:
      - bad-arguments
  tools:
    writes: []
