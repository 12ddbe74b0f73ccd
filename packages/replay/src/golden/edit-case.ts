import { basename } from "node:path";
import { messageOf, UserError } from "@spanreel/trace";
import pLimit from "p-limit";
import { isMap, isScalar, parseDocument } from "yaml";
import { writeWhole } from "./golden-set.ts";
import { caseSchema } from "./schemas.ts";
import { parseYaml, readText } from "./yaml-file.ts";

/** The file is no longer the one that an edit began from. */
export class EditConflict extends UserError {}

/** Two edits of one text must not both find it unchanged. */
const inTurn = pLimit(1);

/** A case's file as an editor holds it, with plain line ends. */
export async function readCaseText(path: string): Promise<string> {
  return (await readText(path)).replaceAll("\r\n", "\n");
}

/** Writes a case's file exactly as it was typed, if it still holds `base`. */
export function editCase(path: string, yaml: string, base: string): Promise<void> {
  return rewrite(path, (text) => {
    if (text !== base && text !== yaml)
      throw new EditConflict(`${basename(path)} has changed since this edit began, so it was not saved.`);
    return yaml;
  });
}

/** Replaces the `expect` of a case's file, and keeps its comments and anchors. */
export function editExpectations(path: string, yaml: string): Promise<void> {
  const exact = { intAsBigInt: true };
  const given = parseDocument(yaml, exact);
  const [broken] = given.errors;
  if (broken) throw new UserError(`expectations: ${broken.message}`);
  return rewrite(path, (text) => {
    const document = parseDocument(text, exact);
    const { contents } = document;
    const pair = isMap(contents) && contents.items.find(({ key }) => isScalar(key) && key.value === "expect");
    const fresh = given.contents ?? document.createNode({});
    const above = [pair ? pair.value?.commentBefore : null, given.commentBefore, fresh.commentBefore];
    fresh.commentBefore = [...new Set(above.filter(Boolean))].join("\n") || null;
    fresh.comment = [fresh.comment, given.comment].filter(Boolean).join("\n") || null;
    try {
      document.set("expect", fresh);
      return document.toString({ lineWidth: 0 });
    } catch (error) {
      throw new UserError(`${basename(path)}: ${messageOf(error)}`);
    }
  });
}

function rewrite(path: string, change: (text: string) => string): Promise<void> {
  return inTurn(async () => {
    const before = await readText(path);
    const after = change(before.replaceAll("\r\n", "\n"));
    const { agent } = parseYaml(after, basename(path), caseSchema);
    // An agent is code that a replay runs.
    if (agent !== undefined && agent !== parseDocument(before).get("agent"))
      throw new UserError("A case's `agent` cannot be set from here. Change it in your repository.");
    await writeWhole(path, before.includes("\r\n") ? after.replace(/\r?\n/g, "\r\n") : after);
  });
}
