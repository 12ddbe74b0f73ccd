import type { Turn } from "@spanreel/models";
import type { SentTurn } from "@spanreel/models/serving/served-call";
import { partsOf, type ToolResultPart, textOf } from "@spanreel/trace";

/** Follows a case's turns through a program's requests, and lends the earlier ones to a program that keeps none. */
export class Conversation {
  /** The turn that is being played, counted from 0. */
  turn = 0;
  readonly #tasks: readonly string[];
  /** By turn, all that was said in it, as far as it has got. */
  readonly #transcripts: SentTurn[][] = [];
  /** What came before the first turn, in a case that was cut from a longer conversation. */
  readonly #history: readonly Turn[];
  #lendsBefore = 0;

  constructor(tasks: readonly string[], history: readonly Turn[]) {
    this.#tasks = tasks.map((task) => task.trim());
    this.#history = history;
  }

  /** The gate puts a turn to the program, which may or may not be meant to remember the earlier ones. */
  begin(turn: number, remembers: boolean): void {
    this.turn = turn;
    if (!remembers) this.#lendsBefore = turn;
  }

  /** A program that holds the conversation itself goes on to the next turn by saying it. */
  hear(said: readonly string[], continues: boolean): void {
    const [current, next] = this.#tasks.slice(this.turn);
    const holds = (task = ""): boolean => said.some((text) => text.includes(task));
    // A side call, such as a guardrail's, may repeat the current turn, whose words may hold the next one's.
    const isNew = continues || !holds(current);
    if (next && this.#transcripts[this.turn] && holds(next) && isNew) this.turn++;
  }

  /** Whether the earlier turns are the program's to send. */
  get isRemembered(): boolean {
    return this.turn > this.#lendsBefore;
  }

  /** A request's turns, with the earlier ones before its task. Undefined if it holds a reply of those already. */
  lend(turns: readonly SentTurn[], earliestHeld: number): SentTurn[] | undefined {
    const start = this.#startIn(turns, this.#lendsBefore);
    if (start < 0 || earliestHeld < this.#lendsBefore) return undefined;
    const hasOwnOpening = turns.slice(0, start).some(({ role }) => role === "assistant");
    const earlier = [
      ...(hasOwnOpening ? [] : this.#history),
      ...this.#transcripts.slice(0, this.#lendsBefore).flatMap(closed),
    ];
    return earlier.length > 0 ? turns.toSpliced(start, 0, ...earlier) : undefined;
  }

  /** Of several conversations in one turn, the longest is taken for the user's. */
  keep(turns: readonly SentTurn[]): void {
    const start = this.#startIn(turns, this.turn);
    const own = start < 0 ? [] : turns.slice(start).filter(({ role }) => role !== "system");
    if (own.length >= (this.#transcripts[this.turn]?.length ?? 0)) this.#transcripts[this.turn] = own;
  }

  #startIn(turns: readonly SentTurn[], turn: number): number {
    return turns.findLastIndex(
      (sent) => sent.role === "user" && textOf([sent])?.includes(this.#tasks[turn] ?? ""),
    );
  }
}

/** A turn may end on a call, such as a structured answer, and the APIs refuse a call that has no result. */
function closed(turns: SentTurn[]): SentTurn[] {
  const parts = partsOf(turns.slice(-1), "tool_call").map(
    ({ id }): ToolResultPart => ({ type: "tool_call_response", id, response: "Done." }),
  );
  return parts.length > 0 ? [...turns, { role: "tool", parts }] : turns;
}
