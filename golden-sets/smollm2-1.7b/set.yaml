version: 1
# To replay your own code, name its program, or an agent on Spanreel's runtime:
# command: [python3, ../../agent.py]
# agent: ../../src/agent.ts
