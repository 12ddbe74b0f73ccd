version: 1
agent: ../../apps/demo/src/agents/ops.ts#analyst
task: Calculate the total of the sales 1200, 950 and 1430.
expect:
  answer: true
  findings: none
  tools:
    writes: []
  guards: []
  heals:
    - repair-code
