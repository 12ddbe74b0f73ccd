import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Json } from "@spanreel/trace";
import type { Redactor } from "@spanreel/trace/redact";
import { type Document, type Node, parseDocument, visit } from "yaml";
import { slugOf } from "./case-name.ts";
import { type GoldenCase, type GoldenSet, loadCase, recordingPath, writeWhole } from "./golden-set.ts";
import { type Recording, writeRecording } from "./recording.ts";
import { readText } from "./yaml-file.ts";

/** So that adding many runs reads each recording once. */
const sources = new WeakMap<GoldenSet, Map<string, string | undefined>>();

/** The cases that were made from a trace, whatever they are named. */
export async function casesMadeFrom(set: GoldenSet, traceId: string): Promise<string[]> {
  const known = sources.get(set) ?? new Map<string, string | undefined>();
  sources.set(set, known);
  const names = [...set.cases.keys()];
  for (const name of names) {
    const path = recordingPath(set.folder, name);
    if (!known.has(name) && existsSync(path))
      known.set(name, /"traceId":\s*"(\w+)"/.exec(await readText(path))?.[1]);
  }
  return names.filter((name) => known.get(name) === traceId);
}

/** Takes personal data out of a case's files, and keeps the edits that people have made to them. */
export async function redactCase(set: GoldenSet, name: string, redactor: Redactor): Promise<GoldenCase> {
  const golden = await loadCase(set, name);
  const { path, recording } = golden;
  const text = await readText(path);
  const document = parseDocument(text, { intAsBigInt: true });
  const before = document.toString({ lineWidth: 0 });
  redactDocument(document, redactor);
  const after = document.toString({ lineWidth: 0 });
  if (after !== before) await writeWhole(path, after);
  if (recording) {
    const redacted = redactor.json(recording as unknown as Json) as unknown as Recording;
    await writeWhole(
      recordingPath(set.folder, name),
      writeRecording({ ...redacted, redactsPersonalData: true }),
    );
  }
  return golden;
}

/** A case that was named after its task may have personal data in its name too. */
export async function redactName(
  { set, name, path, task, recording }: GoldenCase,
  redactor: Redactor,
): Promise<void> {
  const asked = recording?.task ?? task;
  const fresh = name.replace(new RegExp(`^${slugOf(asked)}(?=-[\\da-f]{8})`), slugOf(redactor.text(asked)));
  if (set.cases.has(fresh)) return;
  const moved = join(set.folder, fresh + extname(path));
  if (recording) await rename(recordingPath(set.folder, name), recordingPath(set.folder, fresh));
  await rename(path, moved);
  set.cases.delete(name);
  set.cases.set(fresh, moved);
}

function redactDocument(document: Document, redactor: Redactor): void {
  function redactComments(commented: Document | Node): void {
    commented.commentBefore &&= redactor.text(commented.commentBefore);
    commented.comment &&= redactor.text(commented.comment);
  }
  redactComments(document);
  visit(document, {
    Node(_, node): void {
      redactComments(node);
      if ("value" in node && typeof node.value === "string") node.value = redactor.text(node.value);
    },
  });
}
