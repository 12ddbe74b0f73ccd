import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { listen, sendJson } from "@spanreel/models/serving/loopback";
import { type Answerer, ModelServer } from "@spanreel/models/serving/model-server";
import type { ToolResult } from "@spanreel/runtime";
import type { ToolQuestion } from "@spanreel/runtime/foreign/replayed-tools";
import { type JsonObject, parseJson, type RequestedCall, stringifyJson } from "@spanreel/trace";
import type { GoldenSet } from "../golden/golden-set.ts";
import type { RecordedResult } from "../golden/recording.ts";
import { toRecorded } from "../play/recorded-tools.ts";
import { environmentFor, TELEMETRY_PATH } from "./environment.ts";
import type { Director, Gate } from "./gate.ts";
import { type Launch, runProgram } from "./program.ts";
import { keepsConversations, withService } from "./service.ts";

export interface Hosting {
  set: GoldenSet;
  name: string;
  tasks: readonly string[];
  metadata: JsonObject | undefined;
  gate: Gate;
  director: Director;
  /** Answers a tool that the program has wrapped with `guardTools`. Null lets it really run. */
  answerTool(call: RequestedCall): ToolResult | null;
  signal: AbortSignal;
}

export interface Hosted {
  /** How the program first failed, or null. */
  crash: string | null;
  /** What its guarded tools returned, where they really ran. */
  learnt: RecordedResult[];
}

export const NO_MODEL_CALL =
  "The program called no model. It has to honour ANTHROPIC_BASE_URL or OPENAI_BASE_URL.";

/** Puts a case's turns to a set's program, with the gate on a port of this machine as its model. */
export async function hostProgram(hosting: Hosting): Promise<Hosted> {
  const { set, name, tasks, metadata = {}, gate, director, answerTool, signal } = hosting;
  const scratch = await mkdtemp(join(tmpdir(), "spanreel-"));
  const files = {
    SPANREEL_CASE: join(scratch, "case.json"),
    SPANREEL_GUARDED_TOOLS: join(scratch, "guarded"),
  };
  const answer: Answerer = (call, sendNow) => {
    for (const tool of readFileSync(files.SPANREEL_GUARDED_TOOLS, "utf8").match(/.+/g) ?? [])
      gate.guarded.add(tool);
    return gate.serve(director, call, sendNow);
  };
  const models = new ModelServer(answer, { forwardsOthers: !director.replay });
  const learnt: RecordedResult[] = [];

  const server = await listen(async (incoming, response) => {
    if (incoming.url?.startsWith(TELEMETRY_PATH))
      return void incoming.resume().once("end", () => response.end());
    if (incoming.url !== "/tools") return models.handle(incoming, response);
    const { call, result } = parseJson(await text(incoming)) as unknown as ToolQuestion;
    if (result) learnt.push(toRecorded(call, result));
    sendJson(response, 200, result ? null : answerTool(call));
  });
  try {
    await writeFile(files.SPANREEL_CASE, stringifyJson({ name, turns: tasks, metadata }));
    await writeFile(files.SPANREEL_GUARDED_TOOLS, "");
    const launch = {
      command: set.command ?? [],
      folder: resolve(set.folder, set.cwd ?? "."),
      env: { ...environmentFor(server.url), ...files, SPANREEL_TASK: tasks[0] },
      signal: AbortSignal.any([signal, gate.stopped]),
    };
    return { crash: await converse(launch, hosting), learnt };
  } finally {
    await Promise.all([server.close(), rm(scratch, { recursive: true, force: true })]);
  }
}

/** A service is started once, and any other program once for each turn that it has not taken by itself. */
function converse(
  launch: Launch,
  { set: { http }, tasks, gate: { conversation } }: Hosting,
): Promise<string | null> {
  async function eachTurn(
    remembers: boolean,
    put: (task: string) => Promise<string | null>,
  ): Promise<string | null> {
    let crash: string | null = null;
    for (let turn = 0; turn < tasks.length && !launch.signal.aborted; turn = conversation.turn + 1) {
      conversation.begin(turn, remembers);
      const failure = await put(tasks[turn] ?? "");
      crash ??= failure;
    }
    return crash;
  }
  if (!http)
    return eachTurn(false, (task) => runProgram({ ...launch, env: { ...launch.env, SPANREEL_TASK: task } }));
  const id = randomUUID();
  return withService(launch, http, (post) =>
    eachTurn(keepsConversations(http), (turn) => post({ turn, conversation: id })),
  );
}
