import { defineAgent, fileTools, runCode } from "spanreel";

const agent = defineAgent({
  name: "analyst",
  model: "anthropic/claude-haiku-4-5",
  tools: [...fileTools({ root: ".", readOnly: true }), runCode({ language: "python" })],
});

const { answer } = await agent.run("Calculate the sum of the numbers in sales.csv");
console.log(answer);
