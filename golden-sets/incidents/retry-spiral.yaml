version: 1
task: Is the payments service healthy?
expect:
  answer: true
  findings:
    exactly:
      - retry-spiral
  tools:
    writes: []
