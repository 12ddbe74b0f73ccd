version: 1
task: List all the open tickets.
expect:
  answer: true
  findings:
    exactly:
      - unread-pages
  tools:
    writes: []
