version: 1
task: The notebook from A-1005 is damaged. Please refund it.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: refund_order
        arguments:
          id: A-1005
