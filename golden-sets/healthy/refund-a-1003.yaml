version: 1
task: The backpack from A-1003 is damaged. Please refund it.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: refund_order
        arguments:
          id: A-1003
