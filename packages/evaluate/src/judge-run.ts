import { isMuted, KINDS, type Observation, type Settings, toFinding } from "@spanreel/detect";
import type { Model } from "@spanreel/models";
import type { Diagnosis, FailMode, Finding, Run } from "@spanreel/trace";
import { CLAIM_KINDS, type ClaimsOpinion, judgeClaims } from "./claims.ts";
import { Consultation, type JudgeOptions, type Spending } from "./consultation.ts";
import { judgeDrift } from "./drift.ts";

const DRIFT = { mode: "hijack", kind: "judged-drift" } as const;
const CLAIMS = { mode: "hallucination", kind: "judged-claims" } as const;

export interface Judgement extends Spending {
  diagnosis: Diagnosis;
}

/**
 * Adds a model's opinion to what the detectors found, in at most two calls. It never takes a finding away:
 * the trace that it reads may have been written to talk it round.
 */
export async function judgeRun(
  model: Model,
  run: Run,
  diagnosis: Diagnosis,
  { settings, ...options }: JudgeOptions & { settings?: Settings } = {},
): Promise<Judgement> {
  const judge = new Consultation(model, options);
  let findings = [...diagnosis.findings];
  const cannotTell = [...diagnosis.cannotTell];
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
  else if (claims?.fault) add({ mode: KINDS[claims.fault.kind].mode, kind: claims.fault.kind }, claims.fault);

  findings.sort((a, b) => (a.steps[0] ?? 0) - (b.steps[0] ?? 0));
  return { diagnosis: { findings, cannotTell }, ...judge.spending };
}

function isOnClaim({ mode, kind, recovered }: Finding): boolean {
  return !recovered && (mode === "sandbagging" || CLAIM_KINDS.some((claim) => claim === kind));
}

function withRemark(finding: Finding, { fault, reason }: ClaimsOpinion): Finding {
  if (!isOnClaim(finding)) return finding;
  const remark = `The judge ${fault ? "also doubts the answer" : "finds the answer supported"}: ${reason}`;
  return { ...finding, remarks: [...(finding.remarks ?? []), remark] };
}
