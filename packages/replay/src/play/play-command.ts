import { text } from "node:stream/consumers";
import type { Model, ModelReply, ModelRequest } from "@spanreel/models";
import { listen, sendJson } from "@spanreel/models/serving/loopback";
import { type ServedCall, serveModelCall } from "@spanreel/models/serving/model-call";
import { Halt, memoryTracer, type ToolResult } from "@spanreel/runtime";
import { systemClock } from "@spanreel/runtime/clock";
import type { ToolQuestion } from "@spanreel/runtime/foreign/replayed-tools";
import type { SpanAttributes } from "@spanreel/runtime/telemetry/tracer";
import {
  messageOf,
  type PriceOverrides,
  parseJson,
  type RequestedCall,
  stringifyJson,
} from "@spanreel/trace";
import { deriveRun } from "@spanreel/trace/derive";
import { createRedactor } from "@spanreel/trace/redact";
import type { GoldenSet } from "../golden/golden-set.ts";
import type { RecordedResult } from "../golden/recording.ts";
import type { Played } from "./options.ts";
import type { Staging } from "./play-agent.ts";
import { runProgram } from "./program.ts";
import { RecordedTools, toRecorded } from "./recorded-tools.ts";
import { asFirstServed, TrafficLog } from "./traffic.ts";

export interface Hosting {
  set: GoldenSet;
  task: string;
  modelFor(call: ServedCall): Model;
  /** Answers a tool that the program has wrapped with `guardTools`. Null lets it really run. */
  answerTool(call: RequestedCall): ToolResult | null;
  prices?: PriceOverrides;
  signal: AbortSignal;
}

export async function playCommand({ golden, baseline, model, options, signal }: Staging): Promise<Played> {
  // What a guarded tool itself returned is better than what the model was shown of it.
  const exact = golden.recording?.results ?? [];
  const shown = baseline.steps
    .filter((step) => step.type === "tool")
    .filter((step) => !exact.some(({ name }) => name === step.name));
  const tools = new RecordedTools([...exact, ...shown], golden);
  let calls = 0;
  async function complete(request: ModelRequest): Promise<ModelReply> {
    const kept = golden.recording?.program?.replies[++calls];
    return model.isOnScript ? asFirstServed(await model.complete(request), kept) : model.complete(request);
  }
  const played = await hostProgram({
    set: golden.set,
    task: golden.task,
    prices: options.prices,
    signal,
    modelFor: () => ({ provider: model.provider, id: model.id, complete }),
    answerTool(call) {
      const answer = options.liveTools?.includes(call.name) ? null : (tools.answer(call) ?? tools.miss(call));
      return answer === "unanswered" ? tools.miss(call) : answer;
    },
  });
  const redactor = createRedactor();
  return {
    ...played,
    spans: played.spans.map((span) => redactor.span(span)),
    misses: tools.misses,
    learnt: [],
    departures: model.departures,
    // A program that is refused a reply which the recording lacks may well crash, through no fault of its own.
    error: model.ranOut ? null : played.error,
  };
}

/** Runs a set's program against a loopback model server. What it sends there is its run. */
export async function hostProgram({
  set,
  task,
  modelFor,
  answerTool,
  prices,
  signal,
}: Hosting): Promise<Played> {
  const clock = systemClock();
  const tracer = memoryTracer();
  const root = tracer.start(`invoke_agent ${set.name}`, clock.now());
  const learnt: RecordedResult[] = [];
  const traffic = new TrafficLog();
  let modelError: string | null = null;

  async function answer(call: ServedCall): Promise<ModelReply> {
    const model = modelFor(call);
    const span = root.child(`chat ${model.id}`, clock.now());
    const number = traffic.addRequest(call.request);
    try {
      const reply = await model.complete({ ...call.request, signal });
      traffic.addReply(number, reply);
      span.end({ at: clock.now(), attributes: attributesOf(call, model, reply), error: null });
      return reply;
    } catch (error) {
      if (!Halt.is(error)) modelError ??= messageOf(error);
      span.end({
        at: clock.now(),
        attributes: attributesOf(call, model),
        error: Halt.is(error) ? PAST_THE_END : messageOf(error),
      });
      throw Halt.is(error) ? new Error(PAST_THE_END) : error;
    }
  }

  const server = await listen(async (incoming, response) => {
    if (incoming.url !== "/tools") return serveModelCall(incoming, response, answer);
    const { call, result } = parseJson(await text(incoming)) as unknown as ToolQuestion;
    if (result) learnt.push(toRecorded(call, result));
    sendJson(response, 200, result ? null : answerTool(call));
  });
  const crash = await runProgram({
    command: set.command ?? [],
    folder: set.folder,
    task,
    url: server.url,
    signal,
  }).finally(server.close);

  const wasSilent = tracer.spans.length === 0;
  root.end({
    at: clock.now(),
    attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": set.name },
    error: crash,
  });
  const error =
    modelError ??
    crash ??
    (wasSilent
      ? "The program called no model. It has to honour ANTHROPIC_BASE_URL or OPENAI_BASE_URL."
      : null);
  const run = deriveRun(tracer.spans, { silent: true, prices });
  return {
    run,
    program: traffic.beyond(run.steps),
    spans: tracer.spans,
    misses: [],
    learnt,
    departures: [],
    error,
    detectors: [],
  };
}

export const PAST_THE_END = "The recording has no further reply.";

function attributesOf({ request }: ServedCall, model: Model, reply?: ModelReply): SpanAttributes {
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": model.provider,
    "gen_ai.request.model": reply?.model ?? model.id,
    "gen_ai.system_instructions":
      request.system === null ? undefined : stringifyJson([{ type: "text", content: request.system }]),
    "gen_ai.tool.definitions": stringifyJson(request.tools),
    "gen_ai.input.messages": stringifyJson(request.messages),
    "gen_ai.output.messages": reply && stringifyJson([{ role: "assistant", parts: reply.message.parts }]),
    "gen_ai.response.finish_reasons": reply?.stopReason ? [reply.stopReason] : undefined,
    "gen_ai.usage.input_tokens": reply?.usage?.inputTokens,
    "gen_ai.usage.output_tokens": reply?.usage?.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": reply?.usage?.cacheReadTokens,
    "gen_ai.usage.cache_write.input_tokens": reply?.usage?.cacheWriteTokens,
  };
}
