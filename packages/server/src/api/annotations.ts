import {
  type Annotations,
  annotate,
  markSchema,
  noteSchema,
  readAnnotations,
  removeMark,
  removeNote,
  scoresSchema,
  subjectSchema,
} from "@spanreel/store/records/annotations";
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

export const annotationRoutes = [
  route({
    method: "get",
    path: "/traces/:id/annotations",
    summary: "A trace's marks, notes and posted scores",
    needs: "read",
    params: ofTrace,
    handle: async ({ store, project, params }) =>
      (await readAnnotations(store, project, params))[0] ?? notFound("trace"),
  }),
  route({
    method: "put",
    path: "/traces/:id/marks/:subject",
    summary: "Mark a finding, or the whole `run`, as right or wrong",
    needs: "admin",
    params: ofMark,
    body: markSchema,
    handle: (call) => add(call, { marks: [{ ...call.body, subject: call.params.subject }] }),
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
  route({
    method: "post",
    path: "/traces/:id/scores",
    summary: "Give a run scores, by name",
    needs: "ingest",
    params: ofTrace,
    body: scoresSchema,
    handle: (call) => add(call, { scores: call.body }),
  }),
];
