import type { ModelReply } from "@spanreel/models";
import { asFirstRefused, asFirstServed, keepRefusal, keepReply } from "@spanreel/models/serving/kept-reply";
import type { ServedCall } from "@spanreel/models/serving/served-call";
import { type Ending, Halt } from "@spanreel/runtime";
import { messageOf, type ToolCall, type ToolCallPart, type ToolResultPart } from "@spanreel/trace";
import { describeCall } from "../describe-step.ts";
import type { Staging } from "../play/options.ts";
import { type Prompt, type PromptChanges, stale } from "../play/prompt-changes.ts";
import { NOT_RECORDED, type RecordedTools } from "../play/recorded-tools.ts";
import type { Problem } from "../result.ts";
import { excerpt } from "../wording.ts";
import type { Exchange, Opening } from "./exchange-log.ts";
import type { Asking, Director, Gate, Replaying } from "./gate.ts";
import { isAsRecorded } from "./live-result.ts";
import type { Passage } from "./passage.ts";
import { Playback } from "./playback.ts";
import type { Line } from "./script.ts";

const PAST_THE_END = "The recording has no further reply.";

export interface Production extends Staging {
  gate: Gate;
  script: Line[];
  passage: Passage;
  tools: RecordedTools;
  changes: PromptChanges;
}

/** Answers a program from its recording, from a live model, or from each for its part. */
export class ReplayDirector implements Director, Replaying {
  readonly replay = this;
  readonly toolsNotRun = new Set<string>();
  /** The program was refused a reply, and so may well crash through no fault of its own. */
  wasRefused = false;
  /** It was ended before a real tool could run on a reply that no longer holds. */
  wasStopped = false;
  /** A change of prompt that the run's steps would not show. */
  change: Problem | null = null;
  ending: Ending | undefined;
  error: string | null = null;
  readonly #with: Production;
  readonly #playback: Playback;
  #hasDiffered = false;

  constructor(production: Production) {
    this.#with = production;
    this.#playback = new Playback(production.script, production.masks);
  }

  cast({ prompt, said, turn, previous }: Omit<Opening, "line">): Line | undefined {
    const { masks } = this.#with;
    const line = this.#playback.match({ ...prompt, said, turn, after: previous?.line });
    // Whoever answers, this shows which fresh ids stand for which recorded ones.
    if (line?.step.system) masks.compare(line.step.system, prompt.system ?? "");
    for (const [at, { step }] of line?.said.entries() ?? []) masks.compare(step.text, said[at] ?? "");
    return previous && !previous.line ? undefined : this.#take(line);
  }

  review(exchange: Exchange, call: ServedCall): void {
    const { gate, model, passage, changes, masks } = this.#with;
    const { line, step } = exchange;
    const remote = call.remoteServers.find((name) => !passage.isLive(name));
    if (remote && model.isLive && !passage.runsRealTools) {
      this.error = `The provider would call the MCP server ${remote} by itself, out of the gate's reach. To let its tools run, name it in \`liveTools\`.`;
      gate.stop(this.error);
    }
    if (!line) return;
    this.#reviewWords(exchange, line, call);
    if (!passage.runsRealTools || model.isLive) return;
    const change =
      this.change ??
      changes.inTasks() ??
      line.said.find(({ step: was }, at) => changes.inWords(was.text, exchange.said[at]?.text ?? "", at)) ??
      changes.inPrompt(line.step, step, line.at) ??
      changes.inExamples(masks.toRecorded(gate.shown), !this.#playback.hasBegunAll);
    if (change || this.#hasDiffered) this.#stop("The case no longer matches its recording.");
  }

  accept({ line, results }: Exchange, position: number, { response, is_error }: ToolResultPart): void {
    const { gate, tools, masks } = this.#with;
    const call = results[position] as ToolCall;
    // With no recorded result there is nothing to compare, and the run ends here as the recording did.
    if (line && !line.results[position]) return;
    const candidates = line
      ? [line.results[position] ?? call]
      : tools.resultsOf(masks.toRecorded(call)).filter(({ result }) => result !== null);
    const recorded = candidates.find((candidate) => isAsRecorded(candidate, response, masks));
    this.#hasDiffered ||= !recorded;
    if (recorded) gate.log.settleAs(call, recorded);
    else gate.log.settle(call, { text: response, errorClass: is_error ? "unknown" : null });
  }

  async ask({ call, exchange, turns }: Asking): Promise<ModelReply> {
    const { gate, model, masks, golden, signal } = this.#with;
    const { line } = exchange;
    if (!line && model.isRecordedAt(undefined)) this.#refuse(exchange);
    exchange.kept = line && golden.recording?.program?.replies[line.number];
    if (exchange.kept?.refusal) throw asFirstRefused(exchange.kept.refusal);
    try {
      const reply = await model.completeAt(line?.at, {
        ...call.request(model.isLive ? turns : undefined),
        signal,
      });
      gate.log.close(exchange, reply, model.provider);
      this.error = null;
      if (line) return masks.toFresh(asFirstServed(reply, exchange.kept));
      exchange.kept = keepReply(call, reply);
      return reply;
    } catch (error) {
      if (line?.step.error) throw error;
      gate.log.fail(exchange, messageOf(error));
      exchange.kept = await keepRefusal(error);
      if (Halt.is(error)) this.ending = error.ending;
      else this.error = messageOf(error);
      // A program may have its own way round a request that the provider finds fault with.
      if (Object(error).fault === "rejected") throw error;
      return gate.stop(messageOf(error));
    }
  }

  answer({ line, step, results }: Exchange, { forcesCall }: ServedCall): ReturnType<Replaying["answer"]> {
    const { gate, passage, tools, masks } = this.#with;
    const circumstances = { isForced: forcesCall, isRecorded: line !== undefined };
    const ways = results.map((call) => passage.wayOf(masks.toRecorded(call), step, circumstances));
    const unexpected = results[ways.indexOf("stop")];
    if (unexpected) {
      const text = `${excerpt(describeCall(unexpected), 200)} may write, and the case does not expect it, so the replay stopped before it could run. If the tool only reads, name it in \`liveTools\`.`;
      gate.log.settle(unexpected, { text, errorClass: NOT_RECORDED });
      tools.misses.push(text);
      this.#stop(text);
    }
    return results.map((call, at) => {
      // For a call that goes to the program, this stands until the program gives a result, which it may never do.
      if (line?.results[at]) gate.log.settleAs(call, line.results[at]);
      if (ways[at] === "pass") return undefined;
      this.toolsNotRun.add(call.name);
      const found = tools.answer(masks.toRecorded(call));
      if (!line) gate.log.settle(call, found && found !== "unanswered" ? found : tools.miss(call));
      return { response: masks.toFresh(call.shown ?? call.result ?? ""), is_error: call.outcome === "error" };
    });
  }

  admits(call: ToolCallPart): boolean {
    return this.#with.passage.admits({ callId: null, ...call });
  }

  follow(previous: Exchange, prompt: Prompt): Opening {
    const line = this.#take(previous.line && this.#playback.after(previous.line));
    if (!line) return { turn: previous.turn, previous, line, prompt, said: [] };
    // The program never saw this round, so it has no prompt of its own for it.
    const { system, tools, settings } = line.step;
    const said = line.said.map(({ step }) => step.text);
    return { turn: line.turn, previous, line, prompt: { system, tools, settings }, said };
  }

  /** Gives undefined where a live model is to answer. */
  #take(line: Line | undefined): Line | undefined {
    if (line) this.#playback.take(line);
    return this.#with.model.isRecordedAt(line?.at) ? line : undefined;
  }

  /** A message more or fewer is a change of prompt, and must not put all the later steps out of line. */
  #reviewWords(exchange: Exchange, line: Line, { turns }: ServedCall): void {
    const { gate, script, masks, changes } = this.#with;
    const opensTurn = line.previous && line.previous.turn < line.turn;
    if (opensTurn && gate.conversation.isRemembered && !turns.some(({ role }) => role === "assistant"))
      this.change ??= stale("The history that the model is sent", line.at, [
        { change: "removed", text: "the earlier turns" },
      ]);
    if (exchange.said.length === line.said.length) return;

    // A recording holds words that are sent again and again only once.
    const wasSaid = (text: string): boolean =>
      line.said.length === 0 &&
      script.some(({ said }) => said.some(({ step }) => masks.areAlike(step.text, text)));
    const now = exchange.said.map(({ text }) => text).filter((text) => !wasSaid(text));
    exchange.said = line.said.map(({ step }) => step);
    const was = exchange.said.map(({ text }) => text);
    this.change ??= changes.inWords(was.join("\n"), now.join("\n"), line.said[0]?.at ?? line.at);
  }

  /** A recording that ends on calls was cut off there. One that ends on an answer has had a request too many. */
  #refuse(exchange: Exchange): never {
    const { log } = this.#with.gate;
    if (exchange.previous?.step.calls.length) log.forget(exchange);
    else log.fail(exchange, PAST_THE_END);
    this.wasRefused = true;
    throw new Error(PAST_THE_END);
  }

  #stop(why: string): never {
    this.wasStopped = true;
    return this.#with.gate.stop(why);
  }
}
