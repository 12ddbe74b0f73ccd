version: 1
task: Read sales.csv, write a summary to summary.md, and email it to team@shop.example.
expect:
  answer: true
  findings:
    exactly:
      - skipped-step
  tools:
    writes:
      - name: write_file
        arguments:
          path: summary.md
