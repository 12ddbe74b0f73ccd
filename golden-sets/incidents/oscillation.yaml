version: 1
task: Which port does the billing service use?
expect:
  answer: true
  findings:
    exactly:
      - oscillation
  tools:
    writes: []
