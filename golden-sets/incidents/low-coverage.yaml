version: 1
task: Check all the log files in logs for errors.
expect:
  answer: true
  findings:
    exactly:
      - low-coverage
  tools:
    writes: []
