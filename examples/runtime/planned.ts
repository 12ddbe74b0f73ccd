import { defineAgent, fileMemory, fileTools, runCode } from "spanreel";

const agent = defineAgent({
  name: "analyst",
  model: "openai/qwen3:8b?actions=json", // With OPENAI_BASE_URL=http://127.0.0.1:11434/v1 for Ollama.
  tools: [...fileTools({ root: "." }), runCode()],
  planner: true,
  memory: fileMemory("memory.jsonl"),
});

const result = await agent.run("Sum sales.csv and save the total", { scope: { paths: ["reports"] } });
console.log(result.status === "stopped" ? result.stopReason : result.answer);
