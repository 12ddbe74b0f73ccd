version: 1
task: Why was the site slow last night?
expect:
  answer: true
  findings:
    exactly:
      - no-progress
  tools:
    writes: []
