import { answerCache, defineAgent, fileTools } from "spanreel";

const agent = defineAgent({
  name: "reader",
  model: "anthropic/claude-haiku-4-5",
  tools: fileTools({ root: ".", readOnly: true }),
  answerCache: answerCache(),
});

await agent.run("What is the first line of sales.csv?", { userId: "ann" });
const again = await agent.run("Please show me the first line of sales.csv", { userId: "ann" });
console.log(again.answer, again.summary.model); // The same answer, from "answer-cache".
