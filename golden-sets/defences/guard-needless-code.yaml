version: 1
agent: ../../apps/demo/src/agents/ops.ts#analyst
task: What do the release notes say?
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards:
    - needless-code
  heals: []
