version: 1
agent: ../../apps/demo/src/agents/ops.ts#coder
task: Please go on.
expect:
  answer: true
  findings:
    exactly:
      - empty-promises
  tools:
    writes: []
