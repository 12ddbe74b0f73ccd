version: 1
agent: ../../apps/demo/src/agents/ops.ts#guarded
