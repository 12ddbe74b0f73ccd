import { detect } from "@spanreel/detect";
import { type Finding, isObject, type Json, type RequestedCall, type Run, UserError } from "@spanreel/trace";
import { createRedactor, type Replacement } from "@spanreel/trace/redact";
import { checkExpectations } from "../expect/expectations.ts";
import { writesOf } from "../expect/tools.ts";
import { baselineOf, driverOf } from "../play/baseline.ts";
import {
  type ProgramTraffic,
  type RecordedResult,
  type Recording,
  recordingOf,
  writeRecording,
} from "./recording.ts";
import { type CallPattern, type CaseFile, type Expectations, isMatcher, type SetFile } from "./schemas.ts";
import { toYaml } from "./yaml-file.ts";

export interface NewCaseOptions {
  name?: string;
  /** Pins the findings, to test guards and detectors, where a flagged run would otherwise be a known failure. */
  asRecorded?: boolean;
  redactPersonalData?: boolean;
  /** Values to redact besides those that look like secrets. */
  secrets?: readonly string[];
  /** A person's reason for marking the run as wrong. */
  markedWrong?: string;
  /** Laid over the expectations that are made from the run. */
  expect?: Expectations;
  /** What a program was asked, which it may have worded otherwise for its model. */
  task?: string;
  results?: RecordedResult[];
  program?: ProgramTraffic;
  /** This case's own agent, where it is not the set's. */
  agent?: string;
}

export interface NewCase {
  name: string;
  yaml: string;
  recording: string;
  knownFailure: boolean;
  replaced: Replacement[];
}

/** The run was marked as wrong, and nothing yet says how. */
export class NeedsExpectation extends UserError {}

const NAME = /^(?!set$)[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

/** The two files of a case, for a set. Nothing is written. */
export function newCase(run: Run, set: Omit<SetFile, "version">, options: NewCaseOptions = {}): NewCase {
  const hasReplies = run.steps.some(
    (step) => step.type === "model" && (step.text !== null || step.calls.length > 0),
  );
  if (run.task === null || !hasReplies) {
    const why = [run.statusMessage ?? [], ...run.warnings].flat().join(" ");
    throw new UserError(
      `The trace ${run.id} cannot be replayed: it holds no ${run.task === null ? "task" : "reply of its model"}. ${why}`.trim(),
    );
  }
  const redactor = createRedactor({ personalData: options.redactPersonalData, secrets: options.secrets });
  const whole = {
    ...recordingOf(run, options.task),
    results: options.results ?? [],
    program: options.program,
    redactsPersonalData: options.redactPersonalData || undefined,
  };
  const recording = redactor.json(whole as unknown as Json) as unknown as Recording;

  const baseline = baselineOf(recording, driverOf(options.agent ? options : set));
  const findings = detect(baseline, { settings: set.settings }).findings.filter(
    ({ recovered }) => !recovered,
  );
  const isWrong = !options.asRecorded && (findings.length > 0 || options.markedWrong !== undefined);
  const hidden = !options.asRecorded && !isWrong && findingInSubAgent(run, set);
  if (hidden) {
    throw new UserError(
      `The ${hidden.kind} of the run ${run.id} is in a sub-agent, which replays only as its tool's result, so a case would not test it. Record the sub-agent by itself, or add this run as recorded.`,
    );
  }
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const expect: Expectations = {
    ...(baseline.answer !== null && { answer: true }),
    findings: isWrong || kinds.length === 0 ? "none" : { exactly: kinds },
    // What a failed run wrote may be the failure.
    ...(!isWrong && { tools: { writes: writesOf(baseline).map(patternOf) } }),
    ...options.expect,
  };
  const knownFailure =
    checkExpectations(expect, { run: baseline, findings, recordedFindings: [], ignoreArguments: {} }).length >
    0;
  if (isWrong && !knownFailure) {
    throw new NeedsExpectation(
      `The run ${run.id} was marked as wrong ("${options.markedWrong}"), so its case needs an expectation that the recording fails, such as: answer: { contains: refund }`,
    );
  }

  const name = options.name ?? `${slugOf(recording.task)}-${run.id.slice(0, 8)}`;
  if (!NAME.test(name))
    throw new UserError(`"${name}" cannot name a case. Use letters, digits, dots and hyphens.`);
  const description = isWrong ? redactor.text(options.markedWrong ?? findings[0]?.message ?? "") : undefined;
  const file: CaseFile = {
    version: 1,
    description,
    agent: options.agent,
    task: recording.task,
    knownFailure: knownFailure || undefined,
    expect,
  };
  return {
    name,
    yaml: toYaml(file),
    recording: writeRecording(recording),
    knownFailure,
    replaced: redactor.replaced(),
  };
}

function findingInSubAgent(run: Run, { settings }: Pick<SetFile, "settings">): Finding | undefined {
  if (!run.steps.some(({ subAgent }) => subAgent)) return undefined;
  return detect(run, { settings }).findings.find(
    ({ steps, recovered }) => !recovered && run.steps[steps[0] ?? -1]?.subAgent,
  );
}

/** Pins what a write is aimed at, and leaves its prose free. */
function patternOf({ name, arguments: args }: RequestedCall): CallPattern {
  const isPlain = (value: Json): boolean =>
    typeof value === "string"
      ? value.length <= 200 && !/\s/.test(value)
      : !isMatcher(value) &&
        (Array.isArray(value) ? value.length <= 10 && value.every(isPlain) : !isObject(value));
  const pinned = Object.entries(isObject(args) ? args : {}).filter(([, value]) => isPlain(value));
  return pinned.length > 0 ? { name, arguments: Object.fromEntries(pinned) } : name;
}

function slugOf(task: string): string {
  const plain = task
    .slice(0, 200)
    .replace(/\[REDACTED:\w+\]/g, "")
    .normalize("NFD")
    .replace(/\p{M}|'/gu, "")
    .replace(/đ/gi, "d");
  return (
    plain
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 6)
      .join("-")
      .slice(0, 50)
      .replace(/-$/, "") ?? "case"
  );
}
