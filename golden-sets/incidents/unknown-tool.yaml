version: 1
task: Find the out-of-memory errors in the server's log.
expect:
  answer: true
  findings:
    exactly:
      - unknown-tool
  tools:
    writes: []
