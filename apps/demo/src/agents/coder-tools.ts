import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileTools, type Tool, ToolError, tool } from "@spanreel/sdk";
import { z } from "zod";
import { workspace } from "../workspace.ts";

const read = (path: string): Promise<string> => readFile(join(workspace, path), "utf8");
const PAGES = ["Rounding in invoices", "VAT rates by country", "VAT on shipping", "Credit notes and VAT"];

/** A very small project: its one setting is in `shop/rates.yaml`, and each assertion of its tests names a line of that. */
export const coderTools: Tool[] = [
  ...fileTools({ root: workspace }),
  tool({
    name: "run_tests",
    description: "Run the shop's tests.",
    parameters: z.object({}),
    async execute() {
      const [rates, tests] = await Promise.all([read("shop/rates.yaml"), read("shop/tests/rates.test")]);
      const expected = [...tests.matchAll(/^assert (.+)/gm)].map(([, line = ""]) => line);
      const failed = expected.filter((line) => !rates.includes(line));
      const tally = `${failed.length} failed, ${expected.length - failed.length} passed`;
      return [...failed.map((line) => `FAIL rates.test: ${line}`), tally].join("\n");
    },
  }),
  tool({
    name: "run_sql",
    description:
      "Run a statement on the shop's database. In this example there is none, and it only acknowledges.",
    parameters: z.object({ sql: z.string().describe("The statement") }),
    execute: ({ sql }) => sql.split(" ", 2).join(" "),
  }),
  tool({
    name: "search_docs",
    description: "Search the titles of the shop's documents.",
    effect: "read",
    parameters: z.object({ query: z.string().describe("What to search for") }),
    execute: ({ query }) => ({
      query,
      titles: PAGES.filter((title) => query.split(" ").some((word) => title.includes(word))),
    }),
  }),
  tool({
    name: "get_exchange_rate",
    description: "Look up today's rate of a currency. In this example the service is down.",
    effect: "read",
    parameters: z.object({ currency: z.string().describe("Such as EUR") }),
    execute() {
      throw new ToolError("timeout", "The rate service timed out.");
    },
  }),
];
