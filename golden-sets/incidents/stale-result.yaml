version: 1
task: Set the workers to 8 in config.yaml, and check the file.
expect:
  answer: true
  findings:
    exactly:
      - stale-result
  tools:
    writes:
      - name: write_file
        arguments:
          path: config.yaml
