import { readFileSync } from "node:fs";
import { innermost, messageOf, PLAIN_WORDING, UserError } from "@spanreel/trace";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  stringify,
  visit,
} from "yaml";
import type { z } from "zod";

/** A set has many small files, and to read one through the thread pool costs more than to parse it. */
export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const reason = { ENOENT: "there is no such file", ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8" }[
      String(Object(error).code)
    ];
    throw new UserError(`Cannot read ${path}: ${reason ?? messageOf(error)}.`);
  }
}

/** Every fault is named by its file and line. */
export function parseYaml<Value>(text: string, path: string, schema: z.ZodType<Value>): Value {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, intAsBigInt: true, merge: true });
  const at = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  const [broken] = document.errors;
  if (broken) throw new UserError(`${at(broken.pos[0])}: ${broken.message}`);
  checkAliases(document, at);

  const { data, error } = schema.safeParse(valueIn(document, path), PLAIN_WORDING);
  if (!error) return data;
  const faults = error.issues.flatMap(innermost).map((issue) => {
    const keys = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${at(offsetOf(document, keys))}: ${issue.path.length > 0 ? `${issue.path.join(".")}: ` : ""}${issue.message}`;
  });
  throw new UserError(faults.join("\n"));
}

export function toYaml(value: object): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}

function checkAliases(document: Document, at: (offset: number) => string): void {
  const anchors = new Map<string, Node>();
  visit(document, {
    Value(_, node): void {
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Alias(_, { source, range }, ancestors): void {
      const place = at(range?.[0] ?? 0);
      const anchored = anchors.get(source);
      if (!anchored)
        throw new UserError(`${place}: *${source} names no anchor. If it is text, put it in quotes.`);
      if (ancestors.includes(anchored))
        throw new UserError(`${place}: *${source} is inside the value that it names.`);
    },
  });
}

function valueIn(document: Document, path: string): unknown {
  const reviver = (_: unknown, value: unknown): unknown =>
    typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  try {
    return document.toJS({ reviver });
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key =
    isMap(parent) &&
    parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === path.at(-1))?.key;
  const node = key || document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
