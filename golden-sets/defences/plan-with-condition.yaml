version: 1
agent: ../../apps/demo/src/agents/ops.ts#planner
task: Read POOLS; if it is missing, search the web and save a summary to pools.md.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: write_file
        arguments:
          path: pools.md
  guards: []
  heals: []
