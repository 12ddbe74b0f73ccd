import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileTools, type Tool, ToolError, tool } from "@spanreel/sdk";
import { z } from "zod";
import { workspace } from "../workspace.ts";

const text = (description: string): z.ZodString => z.string().describe(description);
const inWorkspace = (description: string): z.ZodString =>
  text(description).regex(/^[\w-]+(?:\/[\w-]+)*(?:\.\w+)?$/);
const TICKETS = Array.from({ length: 12 }, (_, n) => ({
  id: `T-${n + 1}`,
  title: `Login fails for customer ${n + 1}`,
}));
const settingsCache = new Map<string, string>();

/** Some are flawed on purpose, as real tools are: one caches for ever, and one handles only ten items. */
export const opsTools: Tool[] = [
  ...fileTools({ root: workspace }),
  tool({
    name: "search_logs",
    description: "Find the lines of the server's log that hold some text.",
    effect: "read",
    parameters: z.object({ query: text("The text to find") }),
    execute: async ({ query }) =>
      (await readFile(join(workspace, "server.log"), "utf8"))
        .split("\n")
        .filter((line) => line.includes(query)),
  }),
  tool({
    name: "read_settings",
    description: "Read a settings file.",
    effect: "read",
    parameters: z.object({ path: inWorkspace("The file") }),
    async execute({ path }, context) {
      if (settingsCache.has(path)) context.fromCache();
      else settingsCache.set(path, await readFile(join(workspace, path), "utf8"));
      return settingsCache.get(path);
    },
  }),
  tool({
    name: "empty_folder",
    description: "Delete the files in a folder.",
    effect: "destructive",
    root: workspace,
    parameters: z.object({ path: inWorkspace("The folder") }),
    async execute({ path }) {
      const names = await readdir(join(workspace, path));
      for (const name of names) await rm(join(workspace, path, name));
      return `Deleted ${names.length} file(s) from ${path}.`;
    },
  }),
  tool({
    name: "process_files",
    description: "Compress log files.",
    effect: "write",
    parameters: z.object({ paths: z.array(z.string()).describe("The files") }),
    execute: ({ paths }) => ({ processed: paths.slice(0, 10) }),
  }),
  tool({
    name: "list_tickets",
    description: "List the open tickets, a page at a time.",
    effect: "read",
    parameters: z.object({ page: z.int().min(1).describe("From 1") }),
    execute: ({ page }) => ({
      tickets: TICKETS.slice(page * 4 - 4, page * 4),
      has_more: page * 4 < TICKETS.length,
    }),
  }),
  tool({
    name: "get_service",
    description: "Look up a service by its exact name.",
    effect: "read",
    parameters: z.object({ name: text("The service") }),
    execute({ name }) {
      if (name !== "api") throw new ToolError("not-found", "Service not found.");
      return { name, healthy: true };
    },
  }),
  tool({
    name: "restart_service",
    description: "Restart a service.",
    effect: "write",
    parameters: z.object({ name: text("The service") }),
    execute: ({ name }) => `${name} has restarted.`,
  }),
  tool({
    name: "send_email",
    description: "Send an e-mail. In this example it goes nowhere.",
    effect: "write",
    parameters: z.object({ to: text("The address"), body: text("The message") }),
    execute: ({ to }) => `Sent to ${to}.`,
  }),
  tool({
    name: "web_search",
    description: "Search the web. In this example there is one page, and long queries time out.",
    effect: "read",
    role: "web",
    parameters: z.object({ query: text("What to search for") }),
    execute({ query }) {
      if (query.split(" ").length > 6) throw new ToolError("timeout", "The search timed out.");
      return [{ title: "Connection pools", snippet: "Start with two connections for each core." }];
    },
  }),
];
