version: 1
task: Process the first forty log files.
expect:
  answer: true
  findings:
    exactly:
      - partial-batch
  tools:
    writes:
      - process_files
