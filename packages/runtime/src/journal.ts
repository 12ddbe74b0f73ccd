import { Attr, type Run, type Step, type StepBase, totalsOf } from "@spanreel/trace";
import type { Clock } from "./clock.ts";
import type { RunEvent } from "./events.ts";
import type { SpanWriter } from "./telemetry/span-writer.ts";
import type { OpenSpan, SpanAttributes } from "./telemetry/tracer.ts";

/** Whatever a span can be opened under. */
export type Parent = Pick<OpenSpan, "child">;

export interface Opened {
  span: OpenSpan;
  startedAt: number;
}

/** A finished step that has not yet taken its place in the run. */
export interface Entry<Made extends Step = Step> {
  step: Made;
  span: OpenSpan;
  attributes?: SpanAttributes;
}

export type StepFields<Made extends Step = Step> = Made extends Step ? Omit<Made, keyof StepBase> : never;

/** The one record of a run. Each step that is committed joins the live `Run`, ends its span and is announced. */
export class Journal {
  readonly run: Run;
  readonly writer: SpanWriter;
  readonly #clock: Clock;
  readonly #onEvent: (event: RunEvent) => void;
  #order = 0;

  constructor(run: Run, writer: SpanWriter, clock: Clock, onEvent: (event: RunEvent) => void) {
    this.run = run;
    this.writer = writer;
    this.#clock = clock;
    this.#onEvent = onEvent;
  }

  open(parent: Parent, name: string): Opened {
    const startedAt = this.#clock.now();
    this.run.spanCount++;
    return { span: parent.child(name, startedAt), startedAt };
  }

  finish<Fields extends StepFields>(
    { span, startedAt }: Opened,
    fields: Fields,
  ): Entry<Fields & StepBase & Step> {
    const base: StepBase = { spanId: span.spanId, subAgent: null, startedAt, endedAt: this.#clock.now() };
    return { span, step: { ...base, ...fields } as Fields & StepBase & Step };
  }

  commit(...entries: Entry[]): void {
    for (const entry of entries) {
      this.#add(entry.step);
      this.#endStep(entry);
    }
  }

  /** Commits a step that takes no time. */
  note(parent: Parent, name: string, fields: StepFields, attributes?: SpanAttributes): void {
    this.commit({ ...this.finish(this.open(parent, name), fields), attributes });
  }

  /** Commits a step now, and keeps its span open for the steps that belong to it. */
  async enclose<Result>(
    parent: Parent,
    name: string,
    fields: StepFields,
    work: (span: OpenSpan) => Promise<Result>,
  ): Promise<Result> {
    const entry: Entry = this.finish(this.open(parent, name), fields);
    this.#add(entry.step);
    try {
      return await work(entry.span);
    } finally {
      entry.step.endedAt = this.#clock.now();
      this.#endStep(entry);
    }
  }

  /** Ends a span that is no step. */
  end(span: OpenSpan, attributes: SpanAttributes, error: string | null = null, at = this.#clock.now()): void {
    attributes[Attr.order] = this.#order++;
    span.end({ at, attributes, error });
  }

  emit(event: RunEvent): void {
    this.#onEvent(event);
  }

  #add(step: Step): void {
    const { run } = this;
    run.steps.push(step);
    if (step.type === "user") run.task ??= step.text;
    if (step.type === "model") {
      Object.assign(run, totalsOf(run.steps));
      if (!step.subAgent) run.model ??= step.model;
      if (!step.subAgent && step.calls.length === 0) run.answer = step.text ?? run.answer;
    }
    this.emit({ type: "step", step });
  }

  #endStep({ step, span, attributes }: Entry): void {
    const all = Object.assign(this.writer.attributes(step), attributes);
    this.end(span, all, this.writer.error(step), step.endedAt ?? undefined);
  }
}
