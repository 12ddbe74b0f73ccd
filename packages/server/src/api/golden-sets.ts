import { join } from "node:path";
import { addCase, openSet } from "@spanreel/replay/golden/add-case";
import { EditConflict, editCase, editExpectations, readCaseText } from "@spanreel/replay/golden/edit-case";
import { type GoldenSet, loadSet, setFoldersIn } from "@spanreel/replay/golden/golden-set";
import { type NewCaseOptions, newCase } from "@spanreel/replay/golden/new-case";
import { expectSchema } from "@spanreel/replay/golden/schemas";
import { parseYaml } from "@spanreel/replay/golden/yaml-file";
import { isWrongRun } from "@spanreel/store/analysis/occurrences";
import { readAnnotations } from "@spanreel/store/records/annotations";
import { cancelJob, getJob, listJobs } from "@spanreel/store/records/replay-jobs";
import { loadTrace } from "@spanreel/store/spans/load";
import { seesGoldenSets } from "@spanreel/store/store";
import type { Run } from "@spanreel/trace";
import { z } from "zod";
import { HttpError, notFound } from "../http-error.ts";
import { type Call, ofTrace, route, traceIdSchema } from "./route.ts";

type AnyCall = Call<unknown, unknown, unknown>;

const fileName = z
  .string()
  .refine(
    (name) => /^[\p{L}\p{N}_][\p{L}\p{N} ._-]{0,150}$/u.test(name),
    "expected letters, digits, dots and hyphens",
  );
const ofSet = z.object({ set: fileName });
const ofCase = ofSet.extend({ name: fileName });
const caseText = z.string().max(1_000_000);
const modelName = z
  .string()
  .max(200)
  .regex(/^(?:anthropic|openai)\/[^\s\0]+$/, "expected anthropic/<id> or openai/<id>");
const ofJob = z.object({ id: z.uuid() });
const caseOptions = z.strictObject({
  asRecorded: z.boolean().optional(),
  redactPersonalData: z.boolean().optional(),
  expect: z.string().max(100_000).optional().describe("Further expectations, in YAML"),
});

export const goldenSetRoutes = [
  route({
    method: "post",
    path: "/traces/:id/case",
    summary: "A golden case made from a run, as its two files. Nothing is stored",
    needs: "read",
    params: ofTrace,
    body: caseOptions,
    async handle(call) {
      const { run, options } = await sourceOf(call, call.params.id, call.body);
      return newCase(run, {}, options);
    },
  }),
  route({
    method: "post",
    path: "/golden-sets/:set/cases",
    summary: "Add a run to a set under --golden-sets, which is made if need be",
    needs: "admin",
    params: ofSet,
    body: caseOptions.extend({ traceId: traceIdSchema }),
    async handle(call) {
      const root = rootOf(call);
      const { run, options } = await sourceOf(call, call.body.traceId, call.body);
      const folder = (await setFoldersIn(root)).get(call.params.set);
      // A case that is refused should leave no empty set behind.
      if (!folder) newCase(run, {}, options);
      const set = await openSet(folder ?? join(root, call.params.set));
      const { name, existed, knownFailure, replaced } = await addCase(set, run, options);
      return { name, existed, knownFailure, replaced };
    },
  }),
  route({
    method: "get",
    path: "/golden-sets/:set/cases/:name",
    summary: "The text of a case's file",
    needs: "read",
    params: ofCase,
    reply: z.object({ yaml: z.string() }),
    handle: async (call) => ({ yaml: await readCaseText(await casePath(call)) }),
  }),
  route({
    method: "put",
    path: "/golden-sets/:set/cases/:name",
    summary: "Replace that text. It answers 409 if the file has changed meanwhile",
    needs: "admin",
    params: ofCase,
    body: z.strictObject({ yaml: caseText, base: caseText.describe("The text that the edit began from") }),
    handle: async (call) =>
      editCase(await casePath(call), call.body.yaml, call.body.base).catch((error) => {
        throw error instanceof EditConflict ? new HttpError(409, error.message) : error;
      }),
  }),
  route({
    method: "put",
    path: "/golden-sets/:set/cases/:name/expect",
    summary: "Replace a case's expectations, and nothing else in its file",
    needs: "admin",
    params: ofCase,
    body: z.strictObject({ yaml: z.string().max(100_000) }),
    handle: async (call) => editExpectations(await casePath(call), call.body.yaml),
  }),
  route({
    method: "post",
    path: "/golden-sets/:set/replays",
    summary: "Start a replay. The agent, the command and live tools cannot be set from here",
    needs: "admin",
    params: ofSet,
    body: z.strictObject({
      model: modelName.optional(),
      judge: modelName.optional().describe("The model that judges rubrics"),
      stepwise: z.boolean().optional(),
      case: fileName.optional(),
      fromModelCall: z
        .int()
        .min(1)
        .optional()
        .describe("With a case and a model: the first of the agent's model calls that is live"),
      trials: z.int().min(1).max(20).optional(),
      maxCost: z.number().positive().optional(),
    }),
    handle: async (call) => call.replays.start(call.project, await setOf(call, call.params.set), call.body),
  }),
  route({
    method: "get",
    path: "/replay-jobs",
    summary: "Such replays that are running, or have failed in the last hour",
    needs: "admin",
    handle: async ({ store, project }) => ({ jobs: await listJobs(store, project) }),
  }),
  route({
    method: "get",
    path: "/replay-jobs/:id",
    summary: "How far such a replay has got",
    needs: "admin",
    params: ofJob,
    handle: async ({ store, project, params }) =>
      (await getJob(store, project, params.id)) ?? notFound("replay"),
  }),
  route({
    method: "delete",
    path: "/replay-jobs/:id",
    summary: "Cancel it",
    needs: "admin",
    params: ofJob,
    async handle({ store, project, params }) {
      if (!(await cancelJob(store, project, params.id))) notFound("replay");
    },
  }),
];

function rootOf({ config, viewer }: AnyCall): string {
  if (!seesGoldenSets(viewer))
    throw new HttpError(403, "The server's golden sets belong to the project default.");
  if (!config.SPANREEL_GOLDEN_SETS) throw new HttpError(409, "The server was started without --golden-sets.");
  return config.SPANREEL_GOLDEN_SETS;
}

async function setOf(call: AnyCall, name: string): Promise<GoldenSet> {
  return loadSet((await setFoldersIn(rootOf(call))).get(name) ?? notFound("golden set"));
}

async function casePath(call: Call<z.infer<typeof ofCase>, unknown, unknown>): Promise<string> {
  return (await setOf(call, call.params.set)).cases.get(call.params.name) ?? notFound("case");
}

async function sourceOf(
  { store, project, config }: AnyCall,
  id: string,
  given: z.infer<typeof caseOptions>,
): Promise<{ run: Run; options: NewCaseOptions }> {
  const { run } = (await loadTrace(store, project, id, config.prices)) ?? notFound("trace");
  const [annotations] = await readAnnotations(store, project, { id });
  const mark = annotations?.marks.find(isWrongRun);
  const expect = given.expect?.trim() ? parseYaml(given.expect, "expectations", expectSchema) : undefined;
  const { asRecorded, redactPersonalData } = given;
  return {
    run,
    options: {
      asRecorded,
      redactPersonalData,
      expect,
      markedWrong: mark && (mark.reason ?? "Marked as wrong."),
    },
  };
}
