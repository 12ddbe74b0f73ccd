import { readFileSync } from "node:fs";
import { fileMemory } from "@spanreel/sdk";
import postgres from "postgres";
import { expect, test } from "vitest";
import { spanreel } from "./testing/product.ts";
import { CITUS, sharedDatabase } from "./testing/shared-database.ts";

// The files in upgrade/ were written by the first version. Never write them again.
const database = sharedDatabase();
const sample = (name: string) => readFileSync(`e2e/upgrade/fixtures/${name}`, "utf8");
const expected = JSON.parse(sample("summary.json"));

async function expectWhole(server) {
  await spanreel(["reanalyze"], server);
  expect(await server.get(`/traces/${expected.id}`)).toMatchObject(expected);
  expect(await server.get(`/traces/${expected.id}/annotations`)).toMatchObject({
    notes: [{ text: "A note" }],
    marks: [{ verdict: "wrong" }],
  });
  expect((await server.get("/incidents")).incidents).toMatchObject([
    { kind: "repeat", count: 1, status: "muted" },
  ]);
  expect(await server.get(`/traces/${expected.id}/export`)).toEqual(
    JSON.parse(sample("export.jsonl").split("\n")[1]),
  );
}

async function restored(url: string) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  await sql.unsafe(sample("database.sql")).finally(() => sql.end());
  return { DATABASE_URL: url };
}

test("a database of the first schema opens whole", async () => {
  await expectWhole(await database.serve(await restored(await database.cluster.another())));
});

test.skipIf(!CITUS)("and is whole once it has been distributed", async () => {
  const env = await restored(await database.citus.another());
  expect(await spanreel(["db", "distribute", "--shards", "4"], { env })).toMatchObject({ code: 0 });
  await expectWhole(await database.serve(env));
});

test("so does an export", async () => {
  const server = await database.serve();
  expect((await spanreel(["import", "e2e/upgrade/fixtures/export.jsonl"], server)).code).toBe(0);
  await expectWhole(server);
});

test("and a golden set, and a memory file", async () => {
  expect((await spanreel(["replay", "e2e/upgrade/fixtures/set", "--json"])).lines()).toMatchObject([
    { verdict: "known" },
  ]);
  expect(await fileMemory("e2e/upgrade/fixtures/memory.jsonl").recall("Read the report")).toMatchObject([
    { fix: 'read_file("a/report.md")' },
  ]);
});
