version: 1
agent: ../../apps/demo/src/agents/ops.ts#planner
task: Read the release notes, find out if the web service is healthy, and write both to status.md.
expect:
  answer: true
  findings: none
  tools:
    writes:
      - name: write_file
        arguments:
          path: status.md
  guards: []
  heals: []
