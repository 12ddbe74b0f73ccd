import { defineAgent, fileTools } from "spanreel";

const agent = defineAgent({
  name: "reader",
  model: "anthropic/claude-haiku-4-5",
  tools: fileTools({ root: ".", readOnly: true }),
});

const { status, answer, findings } = await agent.run("What is in this folder?");
console.log(status, answer, findings);
