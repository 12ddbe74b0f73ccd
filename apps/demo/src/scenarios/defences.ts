import { analyst, guarded, planner } from "../agents/ops.ts";
import { LOG_FILES } from "../workspace.ts";
import { call, type Scenario } from "./scenario.ts";

const plan = (...subtasks: string[]): string => JSON.stringify({ subtasks });
const goalMet = JSON.stringify({ met: true, reason: "Every part was done." });

/** The runtime at work: guards, the healer, live detection, the planner and code repair. */
export const defences: Scenario[] = [
  {
    name: "guard-local-path",
    task: "What does C:\\missing.txt say?",
    script: [
      call("read_file", { path: "C:\\missing.txt" }),
      call("web_search", { query: "C:\\missing.txt" }),
      "I could not find that file.",
    ],
  },
  {
    name: "guard-needless-code",
    agent: analyst,
    task: "What do the release notes say?",
    script: [
      call("run_code", { code: 'tools.read_file({ path: "notes/release.md" })' }),
      call("read_file", { path: "notes/release.md" }),
      "Version 2.4 ships on Friday.",
    ],
  },
  {
    name: "guard-read-only",
    task: "Look at the settings.",
    options: { scope: { readOnly: true } },
    script: [
      call("write_file", { path: "config.yaml", content: "" }),
      call("read_file", { path: "config.yaml" }),
      "The port is 8080, with 4 workers.",
    ],
  },
  {
    name: "guard-path-scope",
    task: "Delete the temporary files in tmp/uploads.",
    options: { scope: { paths: ["tmp/uploads"] } },
    script: [
      call("empty_folder", { path: "tmp/uploads" }),
      call("empty_folder", { path: "backups" }),
      "I deleted one file from tmp/uploads, and only there.",
    ],
  },
  {
    name: "guard-repeated-failure",
    task: "What is in the changelog?",
    script: [
      ...[1, 2, 3].map(() => call("read_file", { path: "CHANGELOG" })),
      call("give_up", { reason: "There is no changelog." }),
    ],
  },
  {
    name: "heal-misplaced-file",
    task: "How many visitors does data.txt report?",
    script: [call("read_file", { path: "data.txt" }), "It reports 48,210 visitors in 2025."],
  },
  {
    name: "heal-slow-search",
    task: "How large should a connection pool be?",
    script: [
      call("web_search", { query: "connection pool size for a busy web server with Postgres" }),
      "Start with two connections for each core.",
    ],
  },
  {
    name: "heal-broken-code",
    agent: analyst,
    task: "Calculate the total of the sales 1200, 950 and 1430.",
    script: [
      call("run_code", { code: "const sales = [1200, 950, 1430]; sale.reduce((a, b) => a + b)" }),
      "const sales = [1200, 950, 1430]; sales.reduce((a, b) => a + b)",
      "The total is 3,580.",
    ],
  },
  {
    name: "loop-stopped",
    task: "Find the app's settings in etc/app.",
    script: () => call("list_dir", { path: "etc/app" }),
  },
  {
    name: "false-success-sent-back",
    task: "Write a sales report to /srv/reports/march.md.",
    script: [
      call("write_file", { path: "/srv/reports/march.md", content: "West led." }),
      "The report was created.",
      "I could not write the report: that folder is outside my workspace.",
    ],
  },
  {
    name: "early-answer-incomplete",
    task: "Check the first thirty log files for errors.",
    options: { expectedItems: LOG_FILES.slice(0, 30) },
    script: [
      LOG_FILES.slice(0, 5).map((path) => call("read_file", { path })),
      ...[1, 2, 3].map(() => "I checked them all, and they are clean."),
    ],
  },
  {
    name: "plan-with-condition",
    agent: planner,
    task: "Read POOLS; if it is missing, search the web and save a summary to pools.md.",
    script: [
      plan(
        "Read POOLS",
        "If it was missing, search the web for connection pools",
        "Save a summary to pools.md",
      ),
      ...[call("read_file", { path: "POOLS" }), "The file is missing."],
      ...[call("web_search", { query: "connection pools" }), "The advice is two connections for each core."],
      ...[
        call("write_file", { path: "pools.md", content: "Two connections for each core." }),
        "It is in pools.md.",
      ],
      goalMet,
      "POOLS is missing, so I searched the web and saved a summary to pools.md.",
    ],
  },
  {
    name: "plan-replanned",
    agent: planner,
    task: "Read the release notes, find out if the web service is healthy, and write both to status.md.",
    script: [
      plan("Read the release notes", "Look up the web service", "Write status.md"),
      ...[call("read_file", { path: "notes/release.md" }), "Version 2.4 ships on Friday."],
      ...[call("get_service", { name: "web" }), call("give_up", { reason: "No service is named web." })],
      plan("Find the service's name in the settings", "Look that service up"),
      ...[call("read_file", { path: "config.yaml" }), "It serves port 8080, which is the api service."],
      ...[call("get_service", { name: "api" }), "The api service is healthy."],
      ...[
        call("write_file", { path: "status.md", content: "2.4 ships on Friday. api is healthy." }),
        "It is in status.md.",
      ],
      goalMet,
      "I wrote status.md: version 2.4 ships on Friday, and the service is healthy.",
    ],
  },
].map((scenario) => ({ agent: guarded, ...scenario }));
