import type { Model, ModelReply } from "@spanreel/models";
import { type CannotTell, isAttempt } from "@spanreel/trace";
import type { Parent } from "../journal.ts";
import { callModel } from "../model-call.ts";
import type { RunState } from "../run-state.ts";

/** Consults the agent's judge, if it has one. What it finds joins the run's reported findings. */
export class LiveJudge {
  cannotTell: CannotTell[] = [];
  readonly #state: RunState;
  #callsReviewed = 0;

  constructor(state: RunState) {
    this.#state = state;
  }

  async afterCalls(parent: Parent): Promise<void> {
    const { config, run } = this.#state;
    if (config.judge && run.steps.filter(isAttempt).length - this.#callsReviewed >= config.judge.every)
      await this.review(parent);
  }

  async review(parent: Parent): Promise<void> {
    const state = this.#state;
    const { config, run, journal, harness, signal } = state;
    if (!config.judge) return;
    this.#callsReviewed = run.steps.filter(isAttempt).length;

    const model = harness.judgeModel ?? config.judge.model;
    const traced: Model = {
      provider: model.provider,
      id: model.id,
      async complete(request): Promise<ModelReply> {
        const job = { model, request, parent, helper: "judge" };
        return (await callModel(state, { ...job, record: (entry) => journal.commit(entry) })).reply;
      },
    };
    const {
      findings,
      shadowFindings = [],
      cannotTell,
    } = await config.judge.review({ ...run, steps: [...run.steps] }, traced, signal);
    this.cannotTell = cannotTell;
    const known = new Set(run.reportedFindings.map(({ kind }) => kind));
    run.reportedFindings.push(...[...findings, ...shadowFindings].filter(({ kind }) => !known.has(kind)));
  }
}
