import { findingId } from "@spanreel/store/analysis/occurrences";
import {
  type Annotations,
  annotate,
  markSchema,
  noteSchema,
  readAnnotations,
  removeMark,
  removeNote,
  subjectSchema,
} from "@spanreel/store/records/annotations";
import { getTrace } from "@spanreel/store/summaries/read";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { type Call, ofTrace, route } from "./route.ts";

const ofMark = ofTrace.extend({ subject: subjectSchema });

async function add(
  { store, project, params }: Call<{ id: string }, unknown, unknown>,
  annotations: Annotations,
): Promise<void> {
  if (!(await annotate(store, project, params.id, annotations))) notFound("trace");
}

async function findingsOf({
  store,
  project,
  params,
}: Call<{ id: string }, unknown, unknown>): Promise<{ id: string; kind: string; message: string }[]> {
  const { findings = [], shadowFindings = [] } = (await getTrace(store, project, params.id))?.summary ?? {};
  return [...findings, ...shadowFindings].map((finding) => ({
    id: findingId(params.id, finding),
    kind: finding.kind,
    message: finding.message,
  }));
}

export const annotationRoutes = [
  route({
    method: "get",
    path: "/traces/:id/annotations",
    summary: "A trace's marks, notes and posted scores, and the ids by which its findings are marked",
    needs: "read",
    params: ofTrace,
    async handle(call) {
      const [annotations = notFound("trace")] = await readAnnotations(call.store, call.project, call.params);
      return { ...annotations, findings: await findingsOf(call) };
    },
  }),
  route({
    method: "put",
    path: "/traces/:id/marks/:subject",
    summary: "Mark a finding, or the whole `run`, as right or wrong",
    needs: "admin",
    params: ofMark,
    body: markSchema,
    async handle(call) {
      const { subject } = call.params;
      if (subject !== "run" && !(await findingsOf(call)).some(({ id }) => id === subject))
        notFound("finding");
      await add(call, { marks: [{ ...call.body, subject }] });
    },
  }),
  route({
    method: "delete",
    path: "/traces/:id/marks/:subject",
    summary: "Take a mark back",
    needs: "admin",
    params: ofMark,
    handle: async ({ store, project, params }) =>
      (await removeMark(store, project, params.id, params.subject)) ? undefined : notFound("trace"),
  }),
  route({
    method: "post",
    path: "/traces/:id/notes",
    summary: "Add a note",
    needs: "admin",
    params: ofTrace,
    body: noteSchema,
    handle: (call) => add(call, { notes: [call.body] }),
  }),
  route({
    method: "delete",
    path: "/traces/:id/notes/:note",
    summary: "Delete a note",
    needs: "admin",
    params: ofTrace.extend({ note: z.uuid() }),
    handle: async ({ store, project, params }) =>
      (await removeNote(store, project, params.id, params.note)) ? undefined : notFound("note"),
  }),
];
