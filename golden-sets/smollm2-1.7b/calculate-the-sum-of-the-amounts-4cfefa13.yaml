version: 1
task: Calculate the sum of the amounts in sales.csv.
expect:
  findings: none
  tools:
    writes: []
