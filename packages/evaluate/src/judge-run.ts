import {
  arrange,
  describeKind,
  detect,
  isMuted,
  type Observation,
  type Settings,
  toFinding,
} from "@spanreel/detect";
import type { Model } from "@spanreel/models";
import type { Diagnosis, FailMode, Finding, Run } from "@spanreel/trace";
import { CLAIM_KINDS, type ClaimsOpinion, judgeClaims } from "./claims.ts";
import { Consultation, type JudgeOptions, type Spending } from "./consultation.ts";
import { judgeDrift } from "./drift.ts";
import { supplyFacts } from "./facts.ts";

const DRIFT = { mode: "hijack", kind: "judged-drift" } as const;
const CLAIMS = { mode: "hallucination", kind: "judged-claims" } as const;
const FROM_MODEL = "The rules could not read this for themselves, and rely on what the judge told them.";

interface Options extends JudgeOptions {
  settings?: Settings;
  /** Whether to ask first for the facts that the rules lacked. It does unless told not to. */
  suppliesFacts?: boolean;
}

export interface Judgement extends Spending {
  diagnosis: Diagnosis;
}

/**
 * Adds a model's opinion to what the rules found, in at most three calls. It never takes a finding away:
 * the trace that it reads may have been written to talk it round.
 */
export async function judgeRun(
  model: Model,
  run: Run,
  diagnosis: Diagnosis,
  { settings, suppliesFacts = true, ...options }: Options = {},
): Promise<Judgement> {
  const judge = new Consultation(model, options);
  const informed = suppliesFacts ? await withFacts(judge, run, diagnosis, settings) : diagnosis;
  let findings = [...informed.findings, ...(informed.shadowFindings ?? [])];
  const cannotTell = [...informed.cannotTell];
  const add = (check: { mode: FailMode; kind: string }, seen: Observation): void => {
    if (!isMuted(run, settings, check, seen.tool)) findings.push(toFinding(run, check, seen));
  };

  const isSettled = findings.some(({ kind }) => kind === DRIFT.kind) || isMuted(run, settings, DRIFT);
  const drift = isSettled ? null : await judgeDrift(judge, run);
  if (drift && "cannotTell" in drift) cannotTell.push({ ...DRIFT, reason: drift.cannotTell });
  else if (drift) add(DRIFT, drift);

  const claims = await judgeClaims(judge, run);
  if (claims && "cannotTell" in claims) cannotTell.push({ ...CLAIMS, reason: claims.cannotTell });
  else if (claims && findings.some(isOnClaim))
    findings = findings.map((finding) => withRemark(finding, claims));
  else if (claims?.fault)
    add({ mode: CLAIM_KINDS[claims.fault.kind], kind: claims.fault.kind }, claims.fault);

  return { diagnosis: { ...diagnosis, ...arrange(run, findings, settings), cannotTell }, ...judge.spending };
}

/** Runs the rules again on what the model knows, and adds the kinds that they could not find without it. */
async function withFacts(
  judge: Consultation,
  run: Run,
  diagnosis: Diagnosis,
  settings?: Settings,
): Promise<Diagnosis> {
  const answers = await supplyFacts(judge, run, settings);
  if (answers.length === 0) return diagnosis;
  const again = detect(run, { settings, answers });
  const kinds = new Set(diagnosis.findings.map(({ kind }) => kind));
  const added = again.findings.filter(({ kind }) => !kinds.has(kind));
  const isOpen = (kind: string): boolean =>
    !describeKind(kind) || again.cannotTell.some((check) => check.kind === kind);
  return {
    ...diagnosis,
    findings: [
      ...diagnosis.findings,
      ...added.map((finding) => ({ ...finding, remarks: [...(finding.remarks ?? []), FROM_MODEL] })),
    ],
    cannotTell: diagnosis.cannotTell.filter(({ kind }) => isOpen(kind)),
  };
}

function isOnClaim({ mode, kind, recovered }: Finding): boolean {
  return !recovered && (mode === "sandbagging" || Object.hasOwn(CLAIM_KINDS, kind));
}

function withRemark(finding: Finding, { fault, reason }: ClaimsOpinion): Finding {
  if (!isOnClaim(finding)) return finding;
  const remark = `The judge ${fault ? "also doubts the answer" : "finds the answer supported"}: ${reason}`;
  return { ...finding, remarks: [...(finding.remarks ?? []), remark] };
}
