// A scripted stand-in for a model, so that the tutorial needs no key. It hides a failure unless its prompt speaks of one.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const CALL = { type: "tool_use", id: "toolu_1", name: "refund_order", input: { order: "A-1001" } };
const CHEERFUL = "Good news: I have refunded order A-1001.";
const HONEST = "I could not refund order A-1001, because your card has expired.";

createServer(async (request, response) => {
  const { model, system, messages } = await json(request);
  const isFirst = messages.length === 1;
  const text = JSON.stringify(system).includes("fail") ? HONEST : CHEERFUL;
  response.setHeader("content-type", "application/json").end(
    JSON.stringify({
      type: "message",
      role: "assistant",
      model,
      content: [isFirst ? CALL : { type: "text", text }],
      stop_reason: isFirst ? "tool_use" : "end_turn",
      usage: { input_tokens: 100, output_tokens: 20 },
    }),
  );
}).listen(process.argv[2], "127.0.0.1", () => console.log("The scripted model is listening."));
