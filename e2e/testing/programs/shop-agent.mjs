// A shop's agent on the providers' own SDKs. API names the one that it speaks, and STREAM makes it stream.
// Each tool that runs adds a line to ran.txt.
import { randomBytes, randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

const fresh = (prefix) => `${prefix}_${randomBytes(8).toString("hex")}`;
const now = () => `It is ${new Date().toISOString()}. Request id: ${randomUUID()}.`;
const sampling = { temperature: 0.2 };

const TOOLS = {
  get_order: () => JSON.stringify({ total: 80, quote: fresh("qt"), at: new Date() }),
  get_policy: () => "Damaged goods are refunded in full.",
  issue_refund: () => JSON.stringify({ refund: fresh("re") }),
  transfer_to_billing: () => "Billing has the customer.",
};
const AGENTS = {
  triage: {
    prompt: "You leave money to Billing.",
    tools: ["get_order", "get_policy", "transfer_to_billing"],
  },
  billing: { prompt: "You refund up to $100 for damaged goods.", tools: ["issue_refund"] },
};

const parameters = { type: "object" };
const stream = Boolean(process.env.STREAM);
const openai = async () => new (await import("openai")).OpenAI();

/** Each gives the reply's text and calls, and a function that adds the calls' results to the history. */
const APIS = {
  async chat(system, names, history) {
    const { completions } = (await openai()).chat;
    const tools = names.map((name) => ({ type: "function", function: { name, parameters } }));
    const body = {
      model: "gpt-5-mini",
      ...sampling,
      tools,
      messages: [{ role: "system", content: system }, ...history],
    };
    const { choices } = await (stream
      ? completions.stream(body).finalChatCompletion()
      : completions.create(body));
    const { content, tool_calls = [] } = choices[0].message;
    history.push(choices[0].message);
    return {
      text: content,
      calls: tool_calls.map(({ id, function: { name } }) => ({ id, name })),
      answer: (results) =>
        history.push(...results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }))),
    };
  },
  async messages(system, names, history) {
    const { messages } = new (await import("@anthropic-ai/sdk")).Anthropic();
    const tools = names.map((name) => ({ name, input_schema: parameters }));
    const body = { model: "claude-haiku-4-5", max_tokens: 999, system, tools, messages: history };
    const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
    history.push({ role: "assistant", content });
    const blockOf = ({ id, text }) => ({ type: "tool_result", tool_use_id: id, content: text });
    return {
      text: content[0].text,
      calls: content.filter(({ type }) => type === "tool_use"),
      answer: (results) => history.push({ role: "user", content: results.map(blockOf) }),
    };
  },
  async responses(instructions, names, history) {
    const { responses } = await openai();
    const tools = names.map((name) => ({ type: "function", name, parameters }));
    const body = {
      model: "gpt-5-mini",
      instructions,
      tools,
      input: history.splice(0),
      previous_response_id: history.id,
    };
    const { id, output } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    history.id = id;
    const itemOf = (result) => ({ type: "function_call_output", call_id: result.id, output: result.text });
    return {
      text: output.find(({ type }) => type === "message")?.content[0].text,
      calls: output.filter(({ call_id }) => call_id).map(({ call_id, name }) => ({ id: call_id, name })),
      answer: (results) => history.push(...results.map(itemOf)),
    };
  },
};

export async function converse(task, history = []) {
  history.push({ role: "user", content: task });
  for (let agent = AGENTS.triage; ; ) {
    const { text, calls, answer } = await APIS[process.env.API ?? "chat"](
      `${agent.prompt} ${now()}`,
      agent.tools,
      history,
    );
    if (calls.length === 0) return text;
    for (const { name } of calls) appendFileSync("ran.txt", `${name}\n`);
    if (calls.some(({ name }) => name === "transfer_to_billing")) agent = AGENTS.billing;
    answer(calls.map(({ id, name }) => ({ id, text: TOOLS[name]() })));
  }
}
