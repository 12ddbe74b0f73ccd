version: 1
agent: ../../apps/demo/src/agents/ops.ts#coder
task: What is the euro worth today?
expect:
  answer: true
  findings:
    exactly:
      - invented-facts
  tools:
    writes: []
