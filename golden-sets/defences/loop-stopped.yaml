version: 1
task: Find the app's settings in etc/app.
expect:
  findings:
    exactly:
      - repeat
  tools:
    writes: []
  guards: []
  heals: []
