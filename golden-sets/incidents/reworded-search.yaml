version: 1
agent: ../../apps/demo/src/agents/ops.ts#coder
task: What is the VAT on books?
expect:
  answer: true
  findings:
    exactly:
      - reworded-search
  tools:
    writes: []
