import { detect } from "@spanreel/detect";
import {
  blankRun,
  type Finding,
  isObject,
  type Json,
  type JsonObject,
  type RequestedCall,
  type Run,
  UserError,
} from "@spanreel/trace";
import { createRedactor, type Replacement } from "@spanreel/trace/redact";
import { checkCase } from "../expect/expectations.ts";
import { writesOf } from "../expect/tools.ts";
import { baselineOf, driverOf } from "../play/baseline.ts";
import { tasksIn, turnOf, withTurnsMarked } from "../play/turns.ts";
import { checkedName, slugOf } from "./case-name.ts";
import { recordingOf } from "./recorded-run.ts";
import { type ProgramTraffic, type RecordedResult, type Recording, writeRecording } from "./recording.ts";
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
  /** And over those of each turn. */
  turns?: CaseFile["turns"];
  ignoreArguments?: CaseFile["ignoreArguments"];
  /** What a program was asked in each turn, which it may have worded otherwise for its model. */
  tasks?: readonly string[];
  results?: RecordedResult[];
  program?: ProgramTraffic;
  /** This case's own agent, where it is not the set's. */
  agent?: string;
}

export interface NewCase {
  name: string;
  file: CaseFile;
  yaml: string;
  recording: string;
  knownFailure: boolean;
  replaced: Replacement[];
}

/** The run was marked as wrong, and nothing yet says how. */
export class NeedsExpectation extends UserError {}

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
  const driver = driverOf(options.agent ? options : set);
  // Our own loop is given the later turns of one run as they come. A program has to be told of them.
  const source = driver === "command" && !options.tasks ? { ...run, steps: withTurnsMarked(run.steps) } : run;
  const whole = {
    ...recordingOf(source, options.tasks ?? tasksIn(source)),
    results: options.results ?? [],
    program: options.program,
    redactsPersonalData: options.redactPersonalData || undefined,
  };
  const recording = redactor.json(whole as unknown as Json) as unknown as Recording;

  const baseline = baselineOf(recording, driver);
  const findings = detect(baseline, { settings: set.settings }).findings.filter(
    ({ recovered }) => !recovered,
  );
  const isWrong = !options.asRecorded && (findings.length > 0 || options.markedWrong !== undefined);
  const hidden = !options.asRecorded && !isWrong && findingInSubAgent(run, set);
  if (hidden) {
    throw new UserError(
      `The ${hidden.kind} of the run ${run.id} is in a sub-agent whose steps this set cannot replay. Add it to a set that has a \`command\`, or add it as recorded.`,
    );
  }
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const turns = recording.turns?.map((task, number) => {
    const { run: turn = blankRun(), start = 0 } = turnOf(baseline, number) ?? {};
    const isAtFault =
      options.markedWrong !== undefined ||
      findings.some(({ steps }) => steps.some((step) => turn.steps[step - start]));
    const { answer, tools } = expectationsOf(turn, isWrong && isAtFault);
    return { task, expect: { answer, tools, ...options.turns?.[number]?.expect } };
  });
  const { answer, tools } = turns ? {} : expectationsOf(baseline, isWrong);
  const expect: Expectations = {
    answer,
    findings: isWrong || kinds.length === 0 ? "none" : { exactly: kinds },
    tools,
    ...options.expect,
  };
  const knownFailure =
    checkCase(
      { expect, turns },
      { run: baseline, findings, recordedFindings: [], ignoreArguments: options.ignoreArguments ?? {} },
    ).length > 0;
  if (isWrong && !knownFailure) {
    throw new NeedsExpectation(
      `The run ${run.id} was marked as wrong ("${options.markedWrong}"), so its case needs an expectation that the recording fails, such as: answer: { contains: refund }`,
    );
  }

  const name = checkedName(
    options.name ?? `${slugOf(recording.task)}-${run.id.slice(0, 8)}${turns ? `-${turns.length}-turns` : ""}`,
  );
  const description = isWrong ? redactor.text(options.markedWrong ?? findings[0]?.message ?? "") : undefined;
  const file: CaseFile = {
    version: 1,
    description,
    agent: options.agent,
    task: turns ? undefined : recording.task,
    turns,
    metadata:
      driver === "command" && Object.keys(run.metadata).length > 0
        ? (redactor.json(run.metadata) as JsonObject)
        : undefined,
    knownFailure: knownFailure || undefined,
    expect,
  };
  return {
    name,
    file,
    yaml: toYaml(file),
    recording: writeRecording(recording),
    knownFailure,
    replaced: redactor.replaced(),
  };
}

/** An answer if the run gave one, and the same writes. What a run that went wrong wrote may be the failure. */
function expectationsOf(run: Run, isWrong: boolean): Pick<Expectations, "answer" | "tools"> {
  return {
    answer: run.answer === null ? undefined : true,
    tools: isWrong ? undefined : { writes: writesOf(run).map(patternOf) },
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
