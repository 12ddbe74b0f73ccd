// Writes the JSON Schemas that editors use for golden sets. A test holds them to the source.
import { mkdir, writeFile } from "node:fs/promises";
import { jsonSchemas } from "@spanreel/replay/golden/schemas";

await mkdir("schemas", { recursive: true });
for (const [name, schema] of Object.entries(jsonSchemas()))
  await writeFile(`schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
