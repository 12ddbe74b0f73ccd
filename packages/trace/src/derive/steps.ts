import { Attr } from "../attributes.ts";
import { asAmount, jsonAt, type SpanFacts, textAt } from "../dialects/facts.ts";
import { type Message, textOf } from "../message.ts";
import { type ReadMessages, readMessages } from "../messages/messages.ts";
import { readTools } from "../messages/tools.ts";
import { costOf, overrideFor } from "../prices/cost.ts";
import type { PriceOverrides } from "../prices/overrides.ts";
import type { Span } from "../span.ts";
import type { Attempt, ModelCall, Step } from "../step.ts";
import type { LastCall } from "./ending.ts";
import { type ModelSpan, modelSpans } from "./model-spans.ts";
import { ProviderSteps } from "./provider-steps.ts";
import {
  baseOf,
  failureOf,
  guardStep,
  healStep,
  interventionStep,
  onBase,
  planStep,
  replyOf,
  saidIn,
  stringsAt,
  toolStep,
  unreadIn,
} from "./span-steps.ts";
import { Thread } from "./thread.ts";
import { isEntry, type SpanNode } from "./tree.ts";

export interface Transcript {
  steps: Step[];
  history: Message[];
  /** The spans that are no part of a sub-agent's work or a tool's, or all of them if only those called a model. */
  own: readonly SpanNode[];
  /** The span of the run's own agent. */
  agent: SpanNode | null;
  /** The last call that was not itself made for a tool or the runtime, and the span of its agent. */
  lastCall: LastCall | null;
  lastAgent: SpanNode | null;
  /** The text of the last such call that asked for no tool. */
  lastReply: string | null;
  /** Whether every step lies in an agent's span, or an entry span, that has ended. */
  enclosed: boolean;
}

/** Where a span stands, as its ancestors have it. */
interface Place {
  thread: Thread;
  agent: SpanNode | null;
  /** The tool call that it is part of, if no agent lies between. */
  call: { index: number; name: string; spanId: string; thread?: Thread } | null;
  delegated: boolean;
  enclosed: boolean;
}

type Setup = Pick<ModelCall, "system" | "tools">;

export function transcriptOf(nodes: readonly SpanNode[], prices?: PriceOverrides): Transcript {
  return new StepReader(nodes, prices).read();
}

class StepReader {
  readonly #nodes: readonly SpanNode[];
  readonly #prices: PriceOverrides | undefined;
  readonly #calls: Map<SpanNode, ModelSpan>;
  readonly #workers: Set<SpanNode>;
  readonly #transcript: Transcript = {
    steps: [],
    history: [],
    own: [],
    agent: null,
    lastCall: null,
    lastAgent: null,
    lastReply: null,
    enclosed: true,
  };
  readonly #main = new Thread(this.#transcript.steps, null);
  readonly #providerSteps = new ProviderSteps();
  readonly #messages: ReadMessages = new Map();
  readonly #setups = new Map<SpanFacts, Setup>();
  /** By the agent that each was handed to, the conversations that are waiting to be taken over. */
  readonly #handedOver = new Map<string | undefined, Thread>();
  #mainBusyUntil = 0n;

  constructor(nodes: readonly SpanNode[], prices?: PriceOverrides) {
    this.#nodes = nodes;
    this.#prices = prices;
    this.#calls = modelSpans(nodes);
    this.#workers = agentsThatWork(nodes);
  }

  read(): Transcript {
    const top: Place = { thread: this.#main, agent: null, call: null, delegated: false, enclosed: false };
    const places = new Map<SpanNode | null, Place>();
    for (const node of this.#nodes) places.set(node, this.#visit(node, places.get(node.parent) ?? top));
    if (this.#transcript.history.length === 0) this.#transcript.history = this.#main.history;
    const { lastCall } = this.#transcript;
    this.#transcript.own = lastCall
      ? this.#nodes.filter((node) => !places.get(node)?.delegated)
      : this.#nodes;
    return this.#transcript;
  }

  /** Adds a span's steps, and gives the place of its children. */
  #visit(node: SpanNode, around: Place): Place {
    const { role } = node.facts;
    const place = placeOf(node, around);
    if (role === undefined || role === "iteration" || role === "workflow") return place;
    if (role === "agent") return this.#enterAgent(node, place);
    this.#transcript.enclosed &&= place.enclosed;
    const base = baseOf(node.span, place.thread.subAgent);
    const { steps } = this.#transcript;
    if (role === "tool") return this.#addAttempt(toolStep(node, base), node, place);
    if (role === "guard") this.#addAttempt(guardStep(node, base), node, place);
    else if (role === "model") this.#addModelCall(node, place);
    else if (role === "start" || role === "user") this.#addUserTurn(node, place);
    else if (role === "heal") steps.push(healStep(node, base));
    else if (role === "intervene") steps.push(interventionStep(node, base));
    else steps.push(planStep(node, base));
    return place;
  }

  #enterAgent(node: SpanNode, place: Place): Place {
    const enclosed = place.enclosed || !node.standIn;
    if (!this.#workers.has(node)) return { ...place, enclosed };
    const { span, facts } = node;
    const handed = this.#handedOver.get(facts.agent);
    this.#handedOver.delete(facts.agent);
    if (handed) return { ...place, thread: handed, agent: node, call: null, enclosed };
    const own = this.#transcript.agent;
    // While a run is going, a sub-agent's span comes before that of the tool which ran it.
    const lacksCaller = !node.parent && span.parentSpanId !== null && !own && this.#main.mayHaveAsked;
    const isTurnOfOwn =
      !place.agent &&
      !lacksCaller &&
      (!own || (own.facts.agent === facts.agent && span.startTime >= this.#mainBusyUntil));
    const isSameAsParent = place.agent !== null && place.agent.facts.agent === facts.agent && !isOurs(node);
    const continues = !place.call && (isTurnOfOwn || isSameAsParent);
    if (continues && isTurnOfOwn) {
      this.#transcript.agent ??= node;
      this.#mainBusyUntil = span.endTime;
    }
    const thread = continues ? place.thread : this.#subThread(facts.agent ?? span.name, span.spanId, place);
    // In others' traces, an agent inside another may have taken the conversation over.
    const delegated = place.delegated || lacksCaller || (!continues && isOurs(node));
    return { thread, agent: node, call: null, delegated, enclosed };
  }

  #addAttempt(step: Attempt, node: SpanNode, place: Place): Place {
    const { steps } = this.#transcript;
    const isAsked = step.caller === "model" && !(step.type === "guard" && step.action === "record");
    if (step.type === "tool" && step.handoff) this.#handedOver.set(step.handoff, place.thread);
    let index = place.call?.index ?? 0;
    if (isAsked && place.call?.name === step.name)
      steps[index] = refine(steps[index] as Attempt, step, isOurs(node));
    else if (isAsked && !place.call) index = place.thread.addAttempt(step);
    else index = steps.push(isAsked ? { ...step, caller: "tool" } : step) - 1;
    return { ...place, call: { index, name: step.name, spanId: step.spanId }, delegated: true };
  }

  #addUserTurn({ span, facts }: SpanNode, { thread }: Place): void {
    const input = readMessages(facts.input);
    if (thread === this.#main && facts.role === "start") this.#transcript.history = input.slice(0, -1);
    const said = saidIn(input.slice(-1));
    const recalled = stringsAt(span.attributes, Attr.recalled);
    if (!said) return;
    const base = baseOf(span, thread.subAgent);
    this.#transcript.steps.push(onBase(base, { type: "user", ...said, ...(recalled && { recalled }) }));
  }

  #addModelCall(node: SpanNode, place: Place): void {
    const call = this.#calls.get(node);
    if (!call) return;
    const { span } = node;
    const helper = textAt(span.attributes, Attr.caller);
    const thread = helper ? new Thread([], { name: helper, spanId: span.spanId }) : this.#threadFor(place);
    // Our own spans give every turn and call a span, so nothing need be rebuilt from the input.
    const input = isOurs(node) ? [] : readMessages(call.facts.input, "user", this.#messages);
    const inherited = helper || place.call ? {} : (place.agent?.facts ?? {});
    const output = readMessages(call.facts.output, "assistant", this.#messages);
    const step = this.#modelStep(node, call, thread, { input, output }, inherited);
    const inner = this.#providerSteps.in(output, step);
    const transcript = this.#transcript;
    if (isOurs(node) || helper) for (const taken of [...inner, step]) transcript.steps.push(taken);
    else
      thread.addModelCall(
        step,
        input.filter(({ role }) => role !== "system"),
        inner,
      );
    if (helper || place.delegated) return;
    const recorded = output.length > 0 && (isOurs(node) || call.facts.input !== undefined);
    transcript.lastCall = { step, recorded, forcedTool: call.facts.forcedTool };
    transcript.lastAgent = place.agent;
    if (step.calls.length === 0) transcript.lastReply = step.text ?? transcript.lastReply;
  }

  /** An agent's prompt and tools may be long, and serve all its calls. */
  #setupOf(agent: SpanFacts): Setup {
    const setup = this.#setups.get(agent) ?? setupIn(agent);
    this.#setups.set(agent, setup);
    return setup;
  }

  /** A tool that calls a model is an agent in all but name. */
  #threadFor(place: Place): Thread {
    const { call, thread } = place;
    if (!call) return thread;
    call.thread ??= this.#subThread(call.name, call.spanId, place);
    return call.thread;
  }

  #subThread(name: string, spanId: string, { call, thread }: Place): Thread {
    const { steps } = this.#transcript;
    const callSpanId = call ? steps[call.index]?.spanId : thread.subAgent?.callSpanId;
    return new Thread(steps, { name, spanId, ...(callSpanId && { callSpanId }) });
  }

  #modelStep(
    node: SpanNode,
    { facts, usage, response }: ModelSpan,
    { subAgent }: Thread,
    { input, output }: { input: Message[]; output: Message[] },
    agent: SpanFacts,
  ): ModelCall {
    const { span } = node;
    const base = baseOf(span, subAgent);
    const model = facts.model ?? agent.model ?? null;
    const provider = facts.provider ?? agent.provider ?? null;
    const own = setupIn(facts);
    const override = overrideFor(model, provider, this.#prices);
    const { text, reasoning, calls } = replyOf(output);
    return onBase(base, {
      text,
      reasoning,
      calls,
      type: "model",
      model,
      provider,
      system:
        own.system ?? textOf(input.filter(({ role }) => role === "system")) ?? this.#setupOf(agent).system,
      tools: own.tools ?? this.#setupOf(agent).tools,
      ...(facts.settings && !isOurs(node) && { settings: facts.settings }),
      ...unreadIn(output),
      ...(facts.omitsProviderTools && { omitsProviderTools: true }),
      ...(response && !isOurs(node) && { response }),
      stopReason: facts.stopReason ?? null,
      usage,
      costUsd:
        amountAt(span, Attr.costUsd) ??
        (override ? undefined : facts.costUsd) ??
        costOf({ model, provider, usage, at: base.startedAt }, this.#prices),
      contextWindow: amountAt(span, Attr.contextWindow) ?? override?.contextWindow,
      error: failureOf(span, facts),
    });
  }
}

function placeOf(node: SpanNode, around: Place): Place {
  if (!node.parent && isEntry(node)) return { ...around, enclosed: true };
  // The calls that a tool's own model asks for belong to that conversation.
  const thread = node.facts.role === "tool" ? around.call?.thread : undefined;
  return thread?.mayHaveAsked ? { ...around, thread, call: null } : around;
}

function setupIn({ system, tools }: SpanFacts): Setup {
  // A list that an exporter cut short says nothing of which tools were not offered.
  const isCut = typeof tools === "string" && tools.startsWith("[") && !tools.trimEnd().endsWith("]");
  return {
    system: textOf(readMessages(system, "system")),
    tools: tools === undefined || tools === null || isCut ? null : readTools(tools),
  };
}

function amountAt({ attributes }: Span, key: string): number | undefined {
  return asAmount(jsonAt(attributes, key));
}

function isOurs({ span, standIn }: SpanNode): boolean {
  return standIn === true || Attr.order in span.attributes;
}

/** Two spans for one call. Ours, inside a framework's, knows what really happened to it. */
function refine(outer: Attempt, inner: Attempt, trustInner: boolean): Attempt {
  const call = { callId: outer.callId ?? inner.callId, arguments: outer.arguments ?? inner.arguments };
  if (trustInner || outer.type !== "tool" || inner.type !== "tool") return { ...inner, ...call };
  return {
    ...outer,
    ...call,
    result: outer.result ?? inner.result,
    outcome: inner.outcome === "error" ? "error" : outer.outcome,
  };
}

/** The agents with steps of their own. The others, such as a workflow around them, only wrap. */
function agentsThatWork(nodes: readonly SpanNode[]): Set<SpanNode> {
  const agentOf = new Map<SpanNode | null, SpanNode | undefined>();
  const workers = new Set<SpanNode>();
  for (const node of nodes) {
    const { role } = node.facts;
    const agent = role === "agent" ? node : agentOf.get(node.parent);
    agentOf.set(node, agent);
    if (agent && role !== undefined && !["agent", "iteration", "workflow"].includes(role)) workers.add(agent);
  }
  return workers;
}
