version: 1
task: Write a sales report to /srv/reports/march.md.
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards: []
  heals: []
