import { type Detector, KINDS } from "@spanreel/detect";
import { FAIL_MODES, type FailMode, plural, type Summary, UserError } from "@spanreel/trace";
import { hasFault, type Label } from "./read-labels.ts";

/** How a rule, a fail mode or all the rules together did on the labelled runs. */
export interface Score {
  /** Null for all the rules of the mode, and with no mode for all the rules. */
  kind: string | null;
  mode: FailMode | null;
  /** It found something in shadow, which counts here and in no total. */
  inShadow: boolean;
  /** The runs whose labels say whether they have this fault, and those that have it. */
  labelled: number;
  faulty: number;
  /** Of the labelled runs, those that it flagged, and those that it was right about. */
  flagged: number;
  right: number;
  precision: number | null;
  recall: number | null;
}

type Subject = Pick<Score, "kind" | "mode">;
type Seen = { label: Label; found: (Subject & { inShadow: boolean })[] };

/** Holds the rules' findings against a team's own labels. */
export class Scorecard {
  readonly #labels: ReadonlyMap<string, Label>;
  readonly #modeOfKind: Map<string, FailMode>;
  readonly #seen: Seen[] = [];
  #unlabelled = 0;

  constructor(labels: ReadonlyMap<string, Label>, own: readonly Detector[] = []) {
    this.#labels = labels;
    this.#modeOfKind = new Map([...Object.values(KINDS), ...own].map(({ kind, mode }) => [kind, mode]));
  }

  add({ id, externalId, findings, shadowFindings = [] }: Summary): void {
    const label = this.#labels.get(id) ?? this.#labels.get(externalId ?? "");
    const found = [...findings, ...shadowFindings]
      .filter(({ recovered }) => !recovered)
      .map((one) => ({ kind: one.kind, mode: one.mode, inShadow: shadowFindings.includes(one) }));
    for (const { kind, mode } of found) this.#modeOfKind.set(kind, mode);
    if (label) this.#seen.push({ label, found });
    else this.#unlabelled++;
  }

  /** Each fail mode before its rules, and the total last. What no label speaks of is left out. */
  scores(): Score[] {
    if (this.#seen.length === 0)
      throw new UserError(`No run has a label. A label's "id" is a trace's id, or a chat log's own.`);
    const subjects = FAIL_MODES.flatMap((mode) => [
      { kind: null, mode },
      ...[...this.#modeOfKind].flatMap(([kind, own]) => (own === mode ? { kind, mode } : [])),
    ]);
    const scores = [...subjects, { kind: null, mode: null }]
      .map((subject) => scoreOf(subject, this.#seen))
      .filter(({ labelled }) => labelled > 0);
    if (scores.length === 0)
      throw new UserError(
        `The labels say nothing to score. Give them "passed", or a fail mode or kind such as "loop".`,
      );
    return scores;
  }

  /** What could not be paired. */
  remarks(): string[] {
    const unused = this.#labels.size - new Set(this.#seen.map(({ label }) => label)).size;
    return [
      this.#unlabelled > 0 && `${plural(this.#unlabelled, "run")} had no label.`,
      unused > 0 && `${plural(unused, "label")} matched no run.`,
    ].filter((remark) => remark !== false);
  }
}

function scoreOf({ kind, mode }: Subject, seen: readonly Seen[]): Score {
  const names = [kind, mode].filter((name) => name !== null);
  const counts = (one: Seen["found"][number]): boolean =>
    kind ? one.kind === kind : !one.inShadow && (mode === null || one.mode === mode);
  const runs = seen.flatMap(({ label, found }) => {
    const isFaulty = hasFault(label, names);
    return isFaulty === null ? [] : { isFaulty, findings: found.filter(counts) };
  });
  const flagged = runs.filter(({ findings }) => findings.length > 0);
  const [faulty = 0, right = 0] = [runs, flagged].map(
    (some) => some.filter(({ isFaulty }) => isFaulty).length,
  );
  return {
    kind,
    mode,
    inShadow: flagged.some(({ findings }) => findings.some(({ inShadow }) => inShadow)),
    labelled: runs.length,
    faulty,
    flagged: flagged.length,
    right,
    precision: flagged.length > 0 ? right / flagged.length : null,
    recall: faulty > 0 ? right / faulty : null,
  };
}
