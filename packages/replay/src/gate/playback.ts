import type { Masks } from "../masks/masks.ts";
import type { Prompt } from "../play/prompt-changes.ts";
import type { Line } from "./script.ts";

export interface Request extends Prompt {
  said: string[];
  turn: number;
  /** The recorded call whose reply it holds last. */
  after: Line | undefined;
}

/** Less than any difference in the words, so that it only settles a tie. */
const OUT_OF_ORDER = 0.5;

/** Finds the recorded call that a request stands for by what it holds, so that the order of arrival does not matter. */
export class Playback {
  readonly #waiting: Set<Line>;
  readonly #masks: Masks;

  constructor(script: readonly Line[], masks: Masks) {
    this.#waiting = new Set(script);
    this.#masks = masks;
  }

  /** Whether the program has begun every chain of calls that it is to begin by itself. */
  get hasBegunAll(): boolean {
    return [...this.#waiting].every(({ previous, step }) => previous || step.subAgent?.callSpanId);
  }

  /** The nearest call that is still to come, however far off: the difference is reported elsewhere. */
  match(request: Request): Line | undefined {
    const isDue = (line: Line): boolean => this.#waiting.has(line) && line.turn === request.turn;
    const following = request.after?.next.filter(isDue) ?? [];
    let [best, least]: [Line | undefined, number] = [undefined, Infinity];
    for (const line of following.length > 0 ? following : this.#waiting) {
      const distance = following.length === 1 ? 0 : isDue(line) ? this.#distance(line, request) : Infinity;
      if (distance < least) [best, least] = [line, distance];
      if (distance === 0) break;
    }
    return best;
  }

  /** The call that followed the results of a line's calls, in the same turn. */
  after({ next, turn, results, step }: Line): Line | undefined {
    const isAnswered = step.calls.every((_, at) => results[at]);
    return isAnswered ? next.find((line) => this.#waiting.has(line) && line.turn === turn) : undefined;
  }

  take(line: Line): void {
    this.#waiting.delete(line);
  }

  #distance({ step, said, previous }: Line, request: Request): number {
    const namesOf = ({ tools }: Prompt): string =>
      (tools ?? [])
        .map(({ name }) => name)
        .sort()
        .join(" ");
    return (
      this.#between(said.map((turn) => turn.step.text).join("\n"), request.said.join("\n")) +
      (step.system === null ? 0 : this.#between(step.system, request.system ?? "")) +
      (step.tools === null ? 0 : this.#between(namesOf(step), namesOf(request))) +
      (step.settings?.model === request.settings?.model || !step.settings ? 0 : OUT_OF_ORDER / 2) +
      (previous && this.#waiting.has(previous) ? OUT_OF_ORDER : 0)
    );
  }

  /** 0 for the same text. Otherwise from 1 to 2, by how few of their words the two share, or less if only masks differ. */
  #between(recorded: string, live: string): number {
    if (recorded === live) return 0;
    const [was, now] = [new Set(recorded.split(/\s+/)), new Set(live.split(/\s+/))];
    const unshared = 1 - [...was].filter((word) => now.has(word)).length / Math.max(was.size, now.size);
    return this.#masks.areAlike(recorded, live)
      ? unshared * OUT_OF_ORDER * 0.1 + Number.EPSILON
      : 1 + unshared;
  }
}
