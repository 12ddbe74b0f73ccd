import type { Run, Step } from "@spanreel/trace";
import type { GoldenCase } from "../golden/golden-set.ts";
import type { StandIn } from "./stand-in.ts";
import type { TurnStep } from "./turns.ts";

interface Pending {
  text: string;
  /** Its index among the recorded steps. */
  at: number | undefined;
  turn: number | undefined;
}

/** Gives the loop the user's later turns: where they were recorded or, to a live model, one after each answer. */
export class UserTurns {
  isOver = false;
  readonly #all: Pending[];
  readonly #lastStep: number;
  readonly #model: Pick<StandIn, "isOnScript">;
  #given = 0;

  constructor({ steps }: Run, { turns = [] }: Pick<GoldenCase, "turns">, model: Pick<StandIn, "isOnScript">) {
    const opened = new Set<number | undefined>([undefined]);
    const recorded = steps.flatMap((step: TurnStep, at): Pending[] => {
      if (step.type !== "user") return [];
      const edited = opened.has(step.turn) ? undefined : turns[step.turn ?? 0]?.task;
      opened.add(step.turn);
      return [{ text: edited ?? step.text, at, turn: step.turn }];
    });
    const unrecorded = turns.map(({ task }, turn) => ({ text: task, at: undefined, turn }));
    this.#all = [
      ...recorded,
      ...unrecorded.filter(({ turn }) => !opened.has(turn) && (turn > 0 || recorded.length === 0)),
    ];
    this.#lastStep = steps.length - 1;
    this.#model = model;
  }

  next(run: Run, answered: boolean): string | null {
    const [previous, next] = this.#all.slice(this.#given);
    if (!next) return null;
    const justSpoke = run.steps.at(-1)?.type === "user";
    const isDue = this.#model.isOnScript
      ? next.at === run.steps.length
      : justSpoke
        ? next.at === (previous?.at ?? Number.NaN) + 1
        : answered;
    if (!isDue) return null;
    this.#given++;
    this.isOver = next.at === this.#lastStep;
    return next.text;
  }

  /** Says of each of the user's steps which turn it is in. */
  mark(steps: readonly Step[]): TurnStep[] {
    let count = 0;
    return steps.map((step) => {
      const turn = step.type === "user" ? this.#all[count++]?.turn : undefined;
      return turn === undefined ? step : { ...step, turn };
    });
  }
}
