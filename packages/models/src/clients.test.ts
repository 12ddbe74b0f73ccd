import { partsOf, textOf } from "@spanreel/trace";
import { afterEach, describe, expect, test, vi } from "vitest";
import { anthropic } from "./anthropic/client.ts";
import type { Delta, Turn } from "./model.ts";
import { openai } from "./openai/client.ts";
import { Refusal } from "./refusal.ts";
import { resolveModel } from "./resolve.ts";
import { listen } from "./serving/loopback.ts";
import { mockAnthropic } from "./testing/mock-anthropic.ts";
import { mockOpenAi } from "./testing/mock-openai.ts";
import { mockReplies, requestWith, stream, user } from "./testing/mock-replies.ts";

afterEach(() => vi.unstubAllEnvs());

describe.each([
  { provider: "anthropic", client: anthropic, mock: mockAnthropic },
  { provider: "openai", client: openai, mock: mockOpenAi },
])("the $provider client", ({ provider, client, mock }) => {
  const variable = provider.toUpperCase();

  test.each([false, true])("holds a conversation with parallel calls (streamed: %s)", async (streamed) => {
    const id = 9007199254740993n;
    const usage = { inputTokens: 5094, outputTokens: 168, cacheReadTokens: 4700, reasoningTokens: 40 };
    const calls = [
      { tool: "read_file", args: { path: "tệp 📄.txt" } },
      { tool: "read_file", args: { id } },
    ];
    const text = "I will read both of them, one beside the other.";
    await using api = await mock([{ reasoning: "Two files are needed.", text, calls, usage }, "Done."]);
    const model = client("m", api.connection);
    const deltas: Delta[] = [];
    const onDelta = streamed ? (delta: Delta) => deltas.push(delta) : undefined;

    const reply = await model.complete(requestWith({ onDelta }));
    const asked = partsOf([reply.message], "tool_call");
    expect(reply).toMatchObject({ stop: "done", usage, model: "m" });
    expect(asked.map((call) => call.arguments)).toEqual(calls.map((call) => call.args));
    expect(textOf([reply.message], "reasoning")).toBe("Two files are needed.");
    expect(deltas.map((delta) => delta.text).join("")).toBe(streamed ? `Two files are needed.${text}` : "");
    expect(Boolean(api.bodies[0]?.stream)).toBe(streamed);

    const results = asked.map(
      ({ id }): Turn => ({ role: "tool", parts: [{ type: "tool_call_response", id, response: "ok" }] }),
    );
    const messages = [user("Read both"), reply.message, user("A warning."), ...results];
    expect(textOf([(await model.complete(requestWith({ messages, onDelta }))).message])).toBe("Done.");
    const sentBack = partsOf(api.model.requests[1]?.messages ?? [], "tool_call");
    expect(sentBack).toEqual(asked);
  });

  test("mends a history that the API would refuse", async () => {
    await using api = await mock(["Fine."]);
    const call = (id: string | null, args: object | string): Turn => ({
      role: "assistant",
      parts: [
        { type: "text", content: " " },
        { type: "tool_call", id, name: "read_file", arguments: args },
      ],
    });
    const result = (id: string | null, response: string): Turn => ({
      role: "tool",
      parts: [{ type: "tool_call_response", id, response }],
    });
    const messages = [
      user("Go"),
      ...[call("same", {}), result("same", "one")],
      ...[call("same", '{"path": "cut'), result("same", "two")],
      ...[call(null, {}), result(null, "three")],
      ...[
        call("functions.read:0", {}),
        user("Never mind"),
        { role: "assistant" as const, parts: [] },
        user("Well?"),
      ],
    ];
    await client("m", api.connection).complete(requestWith({ messages }));
    const results = partsOf(api.model.requests[0]?.messages ?? [], "tool_call_response");
    expect(results.map(({ response }) => response)).toEqual([
      "one",
      "two",
      "three",
      expect.stringContaining("did not run"),
    ]);
    expect(new Set(results.map(({ id }) => id)).size).toBe(4);
  });

  test("asks for structured output", async () => {
    await using api = await mock(["{}"]);
    const outputSchema = {
      type: "object",
      properties: { ok: { type: "boolean" } },
      additionalProperties: false,
    };
    await client("m", api.connection).complete(requestWith({ tools: [], outputSchema }));
    expect(api.model.requests[0]?.outputSchema).toEqual(outputSchema);
  });

  test("takes its address and key from the environment, and its settings from its name", async () => {
    await using api = await mock(["Hello."]);
    for (const [name, value] of Object.entries(api.env)) vi.stubEnv(name, `${value}\n`);
    await resolveModel(`${provider}/org/model:8b?effort=low&maxTokens=99`).complete(requestWith());
    const effort = provider === "openai" ? { reasoning_effort: "low" } : { output_config: { effort: "low" } };
    expect(api.bodies[0]).toMatchObject({ model: "org/model:8b", max_tokens: 99, ...effort });
  });

  test("retries a busy server, but not a refused request", async () => {
    await using api = await mock([new Refusal(429, "Slow down"), "Hello.", new Refusal(400, "Bad tool")]);
    const model = client("m", api.connection);
    expect(textOf([(await model.complete(requestWith())).message])).toBe("Hello.");
    const refusal = {
      fault: "rejected",
      status: 400,
      message: expect.stringContaining("answered 400: Bad tool"),
    };
    await expect(model.complete(requestWith())).rejects.toMatchObject(refusal);
    api.model.assertDone();
  });

  test("gives up on a server that stays down", async () => {
    await using api = await mock(() => new Refusal(503, "Overloaded"));
    await expect(client("m", api.connection).complete(requestWith())).rejects.toMatchObject({
      fault: "unreachable",
    });
    expect(api.bodies).toHaveLength(3);
  });

  test("says which server cannot be reached", async () => {
    const { url, close } = await listen(async () => {});
    await close();
    const message = expect.stringMatching(
      `Cannot reach ${provider}/m at ${url} .*ECONNREFUSED.*${variable}_BASE_URL`,
    );
    const failure = client("m", { baseUrl: url }).complete(requestWith());
    await expect(failure).rejects.toMatchObject({ fault: "unreachable", message });
  });

  test("names the variable when there is no key, before any request", async () => {
    const fetch = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No request is expected."));
    vi.stubEnv(`${variable}_API_KEY`, "");
    vi.stubEnv(`${variable}_BASE_URL`, "");
    const failure = await client("m")
      .complete(requestWith())
      .catch((error) => error);
    const requests = fetch.mock.calls.length;
    fetch.mockRestore();
    expect(failure).toMatchObject({
      fault: "auth",
      message: expect.stringContaining(`Set ${variable}_API_KEY`),
    });
    expect(requests).toBe(0);
  });

  test("keeps a refused key out of its error", async () => {
    await using api = await mock([new Refusal(401, "Incorrect key: sk-mock-7f3a9c1e5b2d8046")]);
    const failure = client("m", api.connection).complete(requestWith());
    await expect(failure).rejects.toMatchObject({
      fault: "auth",
      message: expect.stringContaining("key: [API key]"),
    });
  });

  test("reports a prompt that is too long as a full context", async () => {
    const reason =
      provider === "openai" ? "the request exceeds the available context size" : "prompt is too long";
    await using api = await mock([new Refusal(400, reason)]);
    expect(await client("m", api.connection).complete(requestWith())).toMatchObject({ stop: "context-full" });
  });

  test("does not take another service's page, a broken stream or an error in one for a reply", async () => {
    const { connection } = await mockReplies(
      (response) => response.end("<html>"),
      { hello: "world" },
      ...Array(3).fill(stream({ type: "message_start", choices: [{ delta: { content: "Half an ans" } }] })),
      ...Array(3).fill(stream({ type: "error", error: { message: "Overloaded" } })),
    );
    const failure = () =>
      client("m", connection)
        .complete(requestWith())
        .catch((error) => error);
    expect((await failure()).fault).toBe("unreadable");
    expect((await failure()).fault).toBe("unreadable");
    expect((await failure()).message).toContain("the reply broke off");
    expect((await failure()).message).toContain("Overloaded");
  });

  test("asks again when a stream fails half way, and sends no half of a surrogate pair", async () => {
    const { connection, requests } = await mockReplies(
      stream({ type: "error", error: { message: "Overloaded" } }),
      (response) =>
        response
          .writeHead(200, { "content-type": "text/event-stream" })
          .write(":\n", () => response.destroy()),
      { content: [{ type: "text", text: "Hi" }], choices: [{ message: { content: "Hi" } }] },
    );
    const reply = await client("m", connection).complete(requestWith({ system: "\ud83d \\ud83d 😀" }));
    expect(reply.message.parts).toEqual([{ type: "text", content: "Hi" }]);
    expect(requests[2].text).toContain(JSON.stringify("\ufffd \\ud83d 😀"));
  });

  test("an abort ends a stream that hangs, with the signal's reason", async () => {
    const controller = new AbortController();
    const reason = new Error("Cancelled.");
    const { connection } = await mockReplies((response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(": hello\n\n");
      setTimeout(() => controller.abort(reason), 50);
    });
    await expect(client("m", connection).complete(requestWith({ signal: controller.signal }))).rejects.toBe(
      reason,
    );
  });
});

test.each([
  ["gpt-5", "Write anthropic/<id>"],
  ["ollama/llama3", "such as Ollama"],
  ["openai/", "is not a model's name"],
  ["anthropic/m?temperature=0", "effort, thinking, cache"],
  ["anthropic/m?effort=lots", "effort: expected low, medium"],
  ["openai/m?baseUrl=http://127.0.0.1:1", 'unknown key "baseUrl"'],
])("the name %s is refused", (name, advice) => {
  expect(() => resolveModel(name)).toThrow(advice);
});
