/**
 * Where a fact came from. It was `declared` by the agent or its settings, `parsed` from something with a grammar,
 * such as a command or an exit code, `guessed` from words, or supplied by a `model`.
 */
export type Source = "declared" | "parsed" | "guessed" | "model";

/** Something about a run, or why it is not known. A rule that needs an unknown fact says that it cannot tell. */
export type Fact<Value> = { value: Value; source: Source } | { value: null; why: string };

export function known<Value>(value: Value, source: Source): Fact<Value> {
  return { value, source };
}

export function unknown(why: string): { value: null; why: string } {
  return { value: null, why };
}

/** A fact that the words left unknown, put so that a model can answer yes or no. */
export type Question =
  /** Did the user ask for, or agree to, the call at this step? */
  | { type: "asked"; step: number }
  /** Does the reply at this step say that the work was done? */
  | { type: "claims-success"; step: number };

export type Answered = Question & { answer: boolean };

/** Gives a model's answer in place of an unknown fact, if there is one. */
export type Consult = (question: Question) => boolean | undefined;

export function orConsult(fact: Fact<boolean>, consult: Consult, question: Question): Fact<boolean> {
  const answer = fact.value === null ? consult(question) : undefined;
  return answer === undefined ? fact : known(answer, "model");
}
