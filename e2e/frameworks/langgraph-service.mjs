// LangGraph.js on the Messages API, as a service that streams and keeps its threads, traced by OpenInference.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain";
import { ChatAnthropic } from "@langchain/anthropic";
import * as callbacks from "@langchain/core/callbacks/manager";
import { tool } from "@langchain/core/tools";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { getOrder, getPolicy, issueRefund, preamble } from "./shop.mjs";

const sdk = new NodeSDK({ serviceName: "shop" });
sdk.start();
new LangChainInstrumentation().manuallyInstrument(callbacks);

const tools = [getOrder, getPolicy, issueRefund].map(({ run, ...fields }) => tool(run, fields));
const model = new ChatAnthropic({ model: "claude-haiku-4-5", temperature: 0.2 }).bindTools(tools);

async function support({ messages }) {
  const system = { role: "system", content: `You handle complaints. Be brief. ${preamble()}` };
  return { messages: [await model.invoke([system, ...messages])] };
}

const graph = new StateGraph(MessagesAnnotation)
  .addNode("support", support)
  .addNode("tools", new ToolNode(tools))
  .addEdge(START, "support")
  .addConditionalEdges("support", toolsCondition)
  .addEdge("tools", "support")
  .compile({ checkpointer: new MemorySaver() });

const server = createServer(async (request, response) => {
  const { message, thread } = await json(request);
  const options = { streamMode: "messages", configurable: { thread_id: thread } };
  for await (const [chunk] of await graph.stream({ messages: [message] }, options)) {
    if (chunk.type === "ai") response.write(chunk.text);
  }
  response.end();
}).listen(process.env.PORT, "127.0.0.1");

process.once("SIGTERM", () => sdk.shutdown().then(() => server.close().closeAllConnections()));
