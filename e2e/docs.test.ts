import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEFAULT_THRESHOLDS, KINDS, parseSettings } from "@spanreel/detect";
import { caseSchema, jsonSchemas, setSchema } from "@spanreel/replay/golden/schemas";
import { parseYaml } from "@spanreel/replay/golden/yaml-file";
import { environmentSchema } from "@spanreel/server/config";
import { Attr } from "@spanreel/trace";
import { expect, test } from "vitest";
import { parse } from "yaml";

const read = (path: string) => readFileSync(path, "utf8");
const pages = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const yamlIn = (page: string) => [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);

test("each sample is the file that the tests run", () => {
  const samples = pages.flatMap((page) => [
    ...read(page).matchAll(/<!-- (examples\S+) -->\n```\w+\n(.*?)^```/gms),
  ]);
  expect(samples.length).toBeGreaterThan(10);
  for (const [, path, shown] of samples) expect(shown, path).toBe(read(path));
});

test("each link leads to a file, and to a heading that it has", () => {
  const anchorsIn = (path: string) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, target, anchor]) => {
      const path = target ? join(dirname(page), target) : page;
      return existsSync(path) && (!anchor || anchorsIn(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every setting and attribute is in its table", () => {
  const missingFrom = (page: string, names: string[]) =>
    names.filter((name) => !read(page).includes(`\`${name}\``));
  expect(missingFrom("docs/configuration.md", Object.keys(environmentSchema.shape))).toEqual([]);
  expect(missingFrom("docs/spans.md", Object.values(Attr))).toEqual([]);
});

test("each kind of finding is explained in its rule's own words, and the thresholds are the defaults", () => {
  const paragraphs = read("docs/fail-modes.md").split("\n\n");
  for (const { kind, description } of Object.values(KINDS))
    expect(paragraphs.find((text) => text.startsWith(`**\`${kind}\`.**`))?.replaceAll("\n", " ")).toContain(
      description,
    );
  expect(parse(yamlIn("docs/fail-modes.md")[0]).thresholds).toEqual(DEFAULT_THRESHOLDS);
});

test("the YAML samples are valid, and the published schemas are current", () => {
  const [set, golden, conversation] = yamlIn("docs/golden-sets.md");
  expect(parseYaml(set, "set", setSchema).agent).toBeDefined();
  expect(parseYaml(golden, "case", caseSchema).stubs).toHaveLength(1);
  expect(parseYaml(conversation, "case", caseSchema).turns).toHaveLength(2);
  for (const sample of yamlIn("docs/other-frameworks.md"))
    expect(parseYaml(sample, "set", setSchema).command).toBeDefined();
  expect(parseSettings(parse(yamlIn("docs/fail-modes.md")[0])).agents).toBeDefined();
  for (const [name, schema] of Object.entries(jsonSchemas()))
    expect(JSON.parse(read(`schemas/${name}.json`))).toEqual(schema);
});
