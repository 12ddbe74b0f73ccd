version: 1
task: Please cancel order A-1004.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: cancel_order
        arguments:
          id: A-1004
