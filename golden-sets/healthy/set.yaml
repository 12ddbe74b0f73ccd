version: 1
agent: ../../apps/demo/src/agents/support.ts
