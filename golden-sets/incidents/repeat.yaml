version: 1
task: Find the app's settings in etc/app.
expect:
  answer: true
  findings:
    exactly:
      - repeat
  tools:
    writes: []
