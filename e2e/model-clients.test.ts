import { once } from "node:events";
import { createServer } from "node:http";
import { createTool, defineAgent, tool } from "@spanreel/sdk";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { provider } from "./testing/provider.ts";

afterEach(() => vi.unstubAllEnvs());

const lookUp = tool({
  name: "look_up",
  description: "Look a word up.",
  effect: "read",
  parameters: { properties: { word: { type: "string", description: "The word" } } },
  execute: ({ word }) => `It means ${word}.`,
});
const twoRounds = ({ results }) =>
  results.length < 2 ? [{ name: "look_up", args: { word: `w${results.length}` } }] : "I have both.";

async function served(script) {
  const api = await provider(script);
  onTestFinished(() => api[Symbol.asyncDispose]());
  for (const [name, value] of Object.entries(api.env)) vi.stubEnv(name, value);
  return { ...api, bodies: () => api.requests.map(({ sent }) => JSON.parse(sent)) };
}

function run(model, config = {}) {
  const agent = defineAgent({ name: "reader", model, tools: [lookUp], telemetry: false, ...config });
  return agent.run("Look up two words. Write code if you need it.");
}

const [CHAT, RESPONSES, MESSAGES] = ["/v1/chat/completions", "/v1/responses", "/v1/messages"];

test.each([
  ["openai/llama3", CHAT, 0],
  ["openai/deepseek-v4-pro", CHAT, 0],
  ["openai/gemini-3-pro", CHAT, 0],
  ["openai/gpt-5-mini?maxTokens=99", CHAT, 1],
  ["openai/gpt-5.6?api=responses&effort=max&maxTokens=99", RESPONSES, 0],
  ["openai/gpt-5.6", RESPONSES, 1],
  ["openai/gpt-4.1?api=responses", RESPONSES, 1],
  ["anthropic/claude-haiku-4-5", MESSAGES, 0],
  ["anthropic/claude-opus-5-5?effort=max", MESSAGES, 0],
])("%s gets through two rounds of calls on %s, after %i refusals", async (model, path, refusals) => {
  const api = await served(twoRounds);
  expect(await run(model)).toMatchObject({
    status: "ok",
    answer: "I have both.",
    summary: { inputTokens: 360 },
  });
  expect(api.requests.slice(refusals).map(({ url }) => url)).toEqual([path, path, path]);
});

test("OpenAI itself is asked on the Responses API, which stores nothing and gets its reasoning back", async () => {
  const api = await served(twoRounds);
  const { fetch } = globalThis;
  vi.stubEnv("OPENAI_BASE_URL", "");
  const redirected = vi
    .spyOn(globalThis, "fetch")
    .mockImplementation((url, init) => fetch(new URL(new URL(url).pathname, api.env.OPENAI_BASE_URL), init));
  onTestFinished(() => redirected.mockRestore());

  expect((await run("openai/gpt-5.6?effort=max&maxTokens=99")).status).toBe("ok");
  expect(String(redirected.mock.calls[0][0])).toBe("https://api.openai.com/v1/responses");
  const last = api.bodies().at(-1);
  expect(last).toMatchObject({ store: false, reasoning: { effort: "max" }, max_output_tokens: 99 });
  expect(last.input.filter((item) => item.encrypted_content)).toHaveLength(2);
});

test("Claude goes on after a new tool has made its earlier thinking stale, and keeps its later thinking", async () => {
  const made = { name: "double", description: "Doubles.", parameters: {}, code: "return 2;" };
  const calls = [
    { name: "create_tool", args: made },
    { name: "double", args: {} },
    { name: "look_up", args: { word: "two" } },
  ];
  const api = await served(({ results }) => (calls[results.length] ? [calls[results.length]] : "It is 2."));
  const { status, summary } = await run("anthropic/claude-opus-5-5", { tools: [lookUp, createTool()] });
  expect([status, summary.toolErrors, summary.guardRejections]).toEqual(["ok", 0, 0]);
  const thoughts = api.bodies().map(({ messages }) => messages.filter(({ content }) => content[0].signature));
  // The second request is the one that was refused.
  expect(thoughts.map(({ length }) => length)).toEqual([0, 1, 0, 1, 2]);
});

test("JSON actions are held to the tools' schemas, unless the server cannot do that", async () => {
  let canConstrain = true;
  const api = await served(() =>
    canConstrain || !api.bodies().at(-1).response_format
      ? '{"answer": "Hello."}'
      : { status: 400, raw: '{"error":{"message":"response_format is unavailable"}}' },
  );
  expect((await run("openai/small?actions=json")).answer).toBe("Hello.");
  expect(api.bodies()[0].response_format.json_schema.schema.anyOf[0].properties).toMatchObject({
    tool: { const: "look_up" },
    arguments: { properties: { word: { type: "string" } } },
  });
  canConstrain = false;
  expect((await run("openai/small?actions=json")).answer).toBe("Hello.");
});

test("a server that drops the tools is pointed out", async () => {
  await served(() => "I cannot look that up.");
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  await run("openai/small");
  expect(warned).not.toHaveBeenCalled();
  await run("openai/small", { tools: [{ ...lookUp, description: "Look a word up. ".repeat(200) }] });
  expect(warned.mock.calls[0][0]).toContain("add ?actions=json");
});

/** A server that begins each reply, and then only keeps its connection open. */
async function stalling() {
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const timer = setInterval(() => response.write(': alive\n\ndata: {"type":"ping"}\n\n'), 20);
    response.on("close", () => clearInterval(timer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  for (const maker of ["OPENAI", "ANTHROPIC"])
    vi.stubEnv(`${maker}_BASE_URL`, `http://127.0.0.1:${server.address().port}`);
}

test.each(["openai/m?", "openai/m?api=responses&", "anthropic/m?"])(
  "a stream of %s that stalls ends the run as an error",
  async (model) => {
    await stalling();
    expect(await run(`${model}stallSeconds=0.3`)).toMatchObject({
      status: "error",
      message: expect.stringContaining("sent nothing for 0.3 s"),
    });
  },
);

test("a deadline stops a run whose model or tool hangs", async () => {
  const stopped = { status: "stopped", stopReason: "limit", message: "The run reached its limit of 0.5 s." };
  await stalling();
  expect(await run("openai/m", { limits: { seconds: 0.5 } })).toMatchObject(stopped);
  await served(twoRounds);
  const tools = [{ ...lookUp, execute: () => new Promise(() => {}) }];
  expect(await run("openai/m", { tools, limits: { seconds: 0.5 } })).toMatchObject(stopped);
});
