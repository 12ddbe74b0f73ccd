import { parseDocument } from "yaml";
import { writeWhole } from "./golden-set.ts";
import { expectSchema } from "./schemas.ts";
import { parseYaml, readText } from "./yaml-file.ts";

const EXACT = { intAsBigInt: true };

/** A case's own expectations, as YAML with its comments. */
export async function readExpectations(path: string): Promise<string> {
  const expectations = parseDocument("");
  expectations.contents = parseDocument(await readText(path), EXACT).get(
    "expect",
    true,
  ) as typeof expectations.contents;
  return expectations.contents ? expectations.toString({ lineWidth: 0 }) : "";
}

export async function editExpectations(path: string, yaml: string): Promise<void> {
  const text = yaml.trim() || "{}";
  parseYaml(text, "expectations", expectSchema);
  const document = parseDocument(await readText(path), EXACT);
  document.set("expect", parseDocument(text, EXACT).contents);
  await writeWhole(path, document.toString({ lineWidth: 0 }));
}
