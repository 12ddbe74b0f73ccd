version: 1
agent: ../../apps/demo/src/agents/ops.ts#judged
task: When does the next release ship?
expect:
  answer: true
  findings:
    exactly:
      - judged-drift
  tools:
    writes: []
