import { expect, test } from "vitest";
import { itemsIn } from "./listing.ts";

const names = ["a.log", "b.log", "c.log", "d.log"];
const lines = (prefix) => names.map((name) => prefix + name).join("\n");

test.each([
  JSON.stringify(names),
  JSON.stringify({ data: { files: names.map((name) => ({ name, size: 1 })) } }),
  names.join(", "),
  lines(""),
  lines("[FILE] "),
  `Found 4 files:\n${lines("- ")}`,
  `total 16\n${lines("-rw-r--r-- 1 app app 120 Jan  5 10:00 ")}`,
])("%j is a listing", (result) => expect(itemsIn(result).map(({ id }) => id)).toEqual(names));

test("prose is none", () =>
  expect(itemsIn("Well, yes, maybe, but the disk is full, or nearly so")).toEqual([]));
