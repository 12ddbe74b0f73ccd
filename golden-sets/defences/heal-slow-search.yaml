version: 1
task: How large should a connection pool be?
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards: []
  heals:
    - shorten-query
