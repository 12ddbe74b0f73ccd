version: 1
task: Check the first thirty log files for errors.
expect:
  answer: true
  findings:
    exactly:
      - low-coverage
  tools:
    writes: []
  guards: []
  heals: []
