version: 1
agent: ../../apps/demo/src/agents/ops.ts#coder
task: Set the standard rate to 20, and run the tests.
expect:
  answer: true
  findings:
    exactly:
      - untested-claim
  tools:
    writes:
      - name: write_file
        arguments:
          path: shop/rates.yaml
