// A stand-in for OpenAI and Anthropic, written from their API references. It imports nothing of the product's, so
// that a mistake in the product's wire formats cannot cancel itself out. Its replies are scripted.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { chatRules, insist, messagesRules, responsesRules } from "./provider-rules.ts";

/** What a script is shown, whichever API was called. */
export interface Seen {
  model: string;
  system: string;
  tools: string[];
  said: string[];
  results: { name: string; args: Record<string, unknown>; output: string }[];
}

/** An answer, some calls, or a response to send exactly as it is. */
export type Scripted =
  string | { name: string; args: object }[] | { status?: number; type?: string; raw: string };

const fresh = (prefix) => prefix + randomBytes(12).toString("hex");
const words = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
const halves = (whole) => [whole.slice(0, whole.length >> 1), whole.slice(whole.length >> 1)];
const typed = (events) => events.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join("");

/** Pairs calls with their results, and refuses what the providers refuse: a call with none, or a result with no call. */
function transcript(system) {
  const open = new Map();
  const seen = { system: words(system), said: [], results: [] };
  return {
    say(role, content) {
      insist(open.size === 0, `No tool output found for function call ${[...open.keys()]}.`);
      if (role === "user") seen.said.push(words(content));
      else if (role !== "assistant") seen.system += words(content);
    },
    call: (id, name, args) => open.set(id, { name, args }),
    result(id, output) {
      insist(open.has(id), `No tool call found for function call output with call_id ${id}.`);
      seen.results.push({ ...open.get(id), output: words(output) });
      open.delete(id);
    },
    end() {
      this.say("assistant");
      return seen;
    },
  };
}

const chat = {
  check: chatRules.check,
  read({ messages, tools = [] }) {
    const log = transcript();
    for (const { role, content, tool_calls, tool_call_id } of messages) {
      if (role === "tool") log.result(tool_call_id, content);
      else log.say(role, content);
      for (const { id, function: f } of tool_calls ?? []) log.call(id, f.name, JSON.parse(f.arguments));
    }
    return { ...log.end(), tools: tools.map((tool) => (tool.function ?? tool.custom).name) };
  },
  write({ model, stream, stream_options }, answer, calls) {
    const head = { id: fresh("chatcmpl-"), created: 1, model: `${model}-2025-08-07` };
    const usage = { prompt_tokens: 120, completion_tokens: 15, total_tokens: 135 };
    const finish_reason = answer === null ? "tool_calls" : "stop";
    const tool_calls = calls.map(({ name, args }) => ({
      id: fresh("call_"),
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    const reasoning = chatRules.reasoningOf(model);
    if (calls[0]) Object.assign(tool_calls[0], chatRules.signatureOf(model, tool_calls[0].id));
    if (!stream) {
      const message = {
        role: "assistant",
        content: answer,
        refusal: null,
        ...(reasoning[0] && { reasoning_content: reasoning.join("") }),
        ...(calls[0] && { tool_calls }),
      };
      return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
    }
    const deltas = [
      { role: "assistant", content: answer === null ? null : "" },
      ...reasoning.map((reasoning_content) => ({ reasoning_content })),
      ...(answer === null ? [] : halves(answer).map((content) => ({ content }))),
      ...tool_calls.flatMap((call, index) => [
        { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] },
        ...halves(call.function.arguments).map((it) => ({
          tool_calls: [{ index, function: { arguments: it } }],
        })),
      ]),
    ];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      ...(stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
    return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  },
};

const messages = {
  check: messagesRules.check,
  read({ system, messages: turns, tools = [], max_tokens }) {
    insist(max_tokens > 0, "max_tokens: Field required");
    const log = transcript(system);
    for (const { role, content } of turns) {
      const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
      for (const it of blocks) if (it.type === "tool_result") log.result(it.tool_use_id, it.content);
      // Every call has to be answered in the very next message.
      log.say(blocks.some(({ type }) => type === "text") ? role : "assistant", blocks);
      for (const it of blocks) if (it.type === "tool_use") log.call(it.id, it.name, it.input);
    }
    return { ...log.end(), tools: tools.map(({ name }) => name) };
  },
  write(body, answer, calls) {
    const { model, stream } = body;
    const said =
      answer === null
        ? calls.map(({ name, args }) => ({ type: "tool_use", id: fresh("toolu_"), name, input: args }))
        : [{ type: "text", text: answer }];
    const content = [...messagesRules.thinkingOf(body), ...said];
    const end = { stop_reason: answer === null ? "tool_use" : "end_turn", stop_sequence: null };
    const usage = { input_tokens: 120, output_tokens: 15 };
    const head = { id: fresh("msg_"), type: "message", role: "assistant", model: `${model}-20251001`, usage };
    if (!stream) return { ...head, content, ...end };
    return typed([
      { type: "message_start", message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } },
      { type: "ping" },
      ...content.flatMap((block, index) => {
        const [field, type, name, whole] = {
          text: ["text", "text_delta", "text", block.text],
          thinking: ["signature", "signature_delta", "signature", block.signature],
          tool_use: ["input", "input_json_delta", "partial_json", JSON.stringify(block.input)],
        }[block.type];
        return [
          { type: "content_block_start", index, content_block: { ...block, [field]: block.input ? {} : "" } },
          ...halves(whole).map((it) => ({ type: "content_block_delta", index, delta: { type, [name]: it } })),
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: end, usage: { output_tokens: 15 } },
      { type: "message_stop" },
    ]);
  },
};

/** This API keeps its responses and their items, for later requests to name. */
function responses() {
  const stored = new Map();
  function itemsOf({ previous_response_id: previous, input }) {
    insist(!previous || stored.has(previous), `Previous response with id '${previous}' not found.`);
    const given = typeof input === "string" ? [{ role: "user", content: input }] : input;
    for (const { id, type, encrypted_content } of given) {
      const mustExist = type === "item_reference" || (type === "reasoning" && !encrypted_content);
      insist(!mustExist || stored.has(id), `Item with id '${id}' not found.`);
    }
    return [
      ...(stored.get(previous) ?? []),
      ...given.map((it) => (it.type === "item_reference" ? stored.get(it.id) : it)),
    ];
  }
  return {
    check: responsesRules.check,
    read(body) {
      const log = transcript(body.instructions);
      for (const item of itemsOf(body)) {
        if (item.type === "function_call") log.call(item.call_id, item.name, JSON.parse(item.arguments));
        else if (item.type === "function_call_output") log.result(item.call_id, item.output);
        else if (item.role) log.say(item.role, item.content);
      }
      return { ...log.end(), tools: (body.tools ?? []).map(({ name }) => name) };
    },
    write(body, answer, calls) {
      const status = "completed";
      const part = { type: "output_text", text: answer, annotations: [], logprobs: [] };
      const output = [
        ...responsesRules.reasoningOf(body, fresh("rs_")),
        ...(answer === null
          ? []
          : [{ id: fresh("msg_"), type: "message", status, role: "assistant", content: [part] }]),
        ...calls.map(({ name, args }) => ({
          id: fresh("fc_"),
          type: "function_call",
          status,
          call_id: fresh("call_"),
          name,
          arguments: JSON.stringify(args),
        })),
      ];
      const response = {
        id: fresh("resp_"),
        object: "response",
        created_at: 1,
        status,
        error: null,
        incomplete_details: null,
        instructions: body.instructions ?? null,
        max_output_tokens: body.max_output_tokens ?? null,
        model: `${body.model}-2025-08-07`,
        output,
        parallel_tool_calls: true,
        previous_response_id: body.previous_response_id ?? null,
        reasoning: { effort: body.reasoning?.effort ?? "medium", summary: null },
        temperature: body.temperature ?? 1,
        top_p: body.top_p ?? 1,
        text: { format: { type: "text" }, verbosity: "medium", ...body.text },
        tool_choice: body.tool_choice ?? "auto",
        tools: (body.tools ?? []).map((tool) => ({ strict: true, ...tool })),
        usage: {
          input_tokens: 120,
          input_tokens_details: { cached_tokens: 0 },
          output_tokens: 15,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: 135,
        },
      };
      if (body.store !== false) {
        stored.set(response.id, [...itemsOf(body), ...output]);
        for (const item of output) stored.set(item.id, item);
      }
      if (!body.stream) return response;
      const events = output.flatMap((item, output_index) => {
        const at = { item_id: item.id, output_index };
        const within = { ...at, content_index: 0 };
        const [empty, middle] = {
          reasoning: () => [{}, []],
          function_call: () => [
            { arguments: "" },
            [
              ...halves(item.arguments).map((delta) => ({
                type: "function_call_arguments.delta",
                ...at,
                delta,
              })),
              { type: "function_call_arguments.done", ...at, arguments: item.arguments },
            ],
          ],
          message: () => [
            { content: [] },
            [
              { type: "content_part.added", ...within, part: { ...part, text: "" } },
              ...halves(answer).map((delta) => ({ type: "output_text.delta", ...within, delta })),
              { type: "output_text.done", ...within, text: answer },
              { type: "content_part.done", ...within, part },
            ],
          ],
        }[item.type]();
        return [
          { type: "output_item.added", output_index, item: { ...item, ...empty } },
          ...middle,
          { type: "output_item.done", output_index, item },
        ];
      });
      const begun = { ...response, status: "in_progress", output: [], usage: null };
      return typed(
        [{ type: "created", response: begun }, ...events, { type: "completed", response }].map(
          (event, sequence_number) => ({ ...event, type: `response.${event.type}`, sequence_number }),
        ),
      );
    },
  };
}

export const PROVIDER_KEY = "sk-provider-91c4e7a2d05b38f6";

export async function provider(script: (seen: Seen) => Scripted | Promise<Scripted>) {
  const apis = { "/v1/chat/completions": chat, "/v1/messages": messages, "/v1/responses": responses() };
  const requests: { url: string; headers: object; sent: string; seen?: Seen; answered?: string }[] = [];

  async function respond(request) {
    const { authorization, "x-api-key": key } = request.headers;
    if (key !== PROVIDER_KEY && authorization !== `Bearer ${PROVIDER_KEY}`)
      return { status: 401, raw: '{"error":{"message":"Incorrect API key provided"}}' };
    const api = apis[request.url.split("?")[0]];
    insist(api, `Unknown request URL: ${request.url}`);
    const body = JSON.parse(request.sent);
    api.check(body);
    request.seen = { ...api.read(body), model: body.model };
    const reply = await script(request.seen);
    if (reply.raw) return reply;
    const written = typeof reply === "string" ? api.write(body, reply, []) : api.write(body, null, reply);
    return body.stream
      ? { type: "text/event-stream", raw: written }
      : { raw: JSON.stringify(written, null, 2) };
  }

  const server = createServer(async (incoming, response) => {
    const request = { url: incoming.url, headers: incoming.headers, sent: await text(incoming) };
    requests.push(request);
    const {
      status = 200,
      type = "application/json",
      raw,
    } = await respond(request).catch(({ message }) => ({
      status: 400,
      raw: JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }),
    }));
    request.answered = raw;
    response.writeHead(status, { "content-type": type, "x-request-id": "req_provider" }).end(raw);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    requests,
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: PROVIDER_KEY,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: PROVIDER_KEY,
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
    },
  };
}
