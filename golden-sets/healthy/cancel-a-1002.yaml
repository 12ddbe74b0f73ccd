version: 1
task: Please cancel order A-1002.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: cancel_order
        arguments:
          id: A-1002
