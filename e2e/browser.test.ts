import { cpSync, writeFileSync } from "node:fs";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { follow, press, sees, visit as visitUrl } from "./testing/pages.ts";
import { project, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const AGENT = `import { defineAgent, tool } from "spanreel";
const listDir = tool({ name: "list_dir", description: "Lists.", effect: "read", execute: () => [] });
export default defineAgent({ name: "finder", tools: [listDir] });`;

describe.skipIf(lacksBrowser())("from an incident to a replay, in a browser", () => {
  const database = sharedDatabase();
  const user = project({ "agent.ts": AGENT });
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;
  let api: Awaited<ReturnType<typeof mockAnthropic>>;

  beforeAll(async () => {
    for (const path of ["golden-sets", "apps/demo/src"]) cpSync(path, user.path(path), { recursive: true });
    api = await mockAnthropic(({ native, messages }) => {
      if (native.body.model === "hangs") return new Promise(() => {});
      if (native.body.model === "loops") return { tool: "list_dir" };
      return native.body.model === "careless" && messages.length === 1 ? { tool: "lookup" } : "I cannot say.";
    });
    [server, browser] = await Promise.all([
      database.serve(api.env, "--demo", "--golden-sets", user.path("golden-sets")),
      launchBrowser(),
    ]);
  });
  afterAll(async () => {
    await Promise.all([browser.close(), api.close()]);
    user[Symbol.dispose]();
  });

  const visit = (path: string, options = {}, origin = server.url) =>
    visitUrl(browser, origin + path, options);
  const demoTrace = async (name: string) =>
    `/traces/${(await server.get(`/traces?metadata=scenario=${name}`)).traces[0].id}`;

  test("a run on the Anthropic SDK is flagged, found, made a case, replayed, broken and caught", async () => {
    const options = { cwd: user.folder, env: { ...api.env, ...server.env } };
    expect(
      (
        await spanreel(
          ["run", "Find the ledger", "--agent", "agent.ts", "--model", "anthropic/loops"],
          options,
        )
      ).code,
    ).toBe(1);
    await server.settled();

    const page = await visit("/traces");
    await press(page, "Loop");
    await page.waitForURL(/mode=loop/);
    await follow(page, "Find the ledger");
    await page
      .getByRole("region", { name: "Diagnosis" })
      .getByText("list_dir() was called 5 times and returned [] each time.")
      .waitFor();
    const id = /[\da-f]{32}/.exec(page.url())[0];

    await spanreel(["golden", "add", id, "--set", "set", "--agent", "agent.ts", "--as-recorded"], options);
    expect((await spanreel(["replay", "set"], options)).code).toBe(0);
    user.edit("agent.ts", '"list_dir"', '"ls"');
    const { code, stdout, stderr } = await spanreel(["replay", "set"], options);
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining("step 3 replayed: guard schema rejects list_dir"),
    ]);
    await page.goto(/http\S+/.exec(stderr)[0]);
    await sees(page, "First difference");
    expect((await server.get("/traces?agent=finder")).traces).toHaveLength(1);
  });

  test("a rule in shadow flags nothing, a mark counts against its rule, and outcomes are filtered", async () => {
    writeFileSync(user.path("shadow.yaml"), "shadow: [repeat]");
    const own = await database.serve({}, "--settings", user.path("shadow.yaml"));
    const log = (id, tool, answer) => ({
      id,
      tools: [{ name: "list_dir" }],
      messages: [
        { role: "user", content: `Find the ${id}` },
        ...["a", "b", "c"].flatMap((call) => [
          { role: "assistant", tool_calls: [{ id: call, function: { name: tool, arguments: "{}" } }] },
          { role: "tool", tool_call_id: call, content: "[]" },
        ]),
        { role: "assistant", content: answer },
      ],
    });
    const logs = [
      log("ledger", "list_dir", "I could not find it."),
      log("report", "list_dirs", "It is empty."),
    ];
    writeFileSync(user.path("logs.json"), JSON.stringify(logs));
    await spanreel(["import", user.path("logs.json")], own);

    const page = await visit("/", {}, own.url);
    await sees(page, "Unknown tool: list_dirs");
    await page.goto(`${own.url}/traces?outcome=gave-up&mode=none`);
    expect(await page.getByRole("link", { name: /Find the/ }).allTextContents()).toEqual(["Find the ledger"]);
    await follow(page, "Find the ledger");
    await sees(page, "In shadow");
    await press(page, "This finding is wrong");
    await sees(page, "Marked as a false alarm");
    await own.settled();
    await follow(page, "Incidents");
    await follow(page, "Rules");
    await page.getByRole("row", { name: /Repeated call.*In shadow.*50%.*1 of 2/ }).waitFor();
  });

  test("from the overview to an incident's evidence in two clicks, and into a golden set", async () => {
    const page = await visit("/?agent=ops-assistant");
    await follow(page, "Repeated call: list_dir");
    await follow(page, "See the evidence");
    await sees(page, "The repeated call");
    await press(page, "Add to golden set");
    await press(page, "Add the case");
    await page.getByRole("status").getByRole("link").click();
    await sees(page, "A known failure");
    const editor = page.getByLabel("The case, in YAML");
    await editor.fill((await editor.inputValue()).replace("findings: none", "findings: none # for good"));
    await press(page, "Save");
    await sees(page, "Saved to the case's file.");
    expect(
      user.read(`golden-sets/regressions/${new URL(page.url()).pathname.split("/").at(-1)}.yaml`),
    ).toContain("findings: none # for good");
  });

  test("an incident that is opened from one model's overview keeps to that model", async () => {
    const loopOn = (model: string, minutesAgo: number) =>
      traceOf(`by ${model}`, { loops: true, startedAt: Date.now() - minutesAgo * 60_000 }).map((span) => ({
        ...span,
        attributes: { ...span.attributes, "gen_ai.request.model": model },
      }));
    await server.post(protobuf([...loopOn("older", 2), ...loopOn("newer", 1)]));
    await server.settled();
    const page = await visit("/?model=older");
    await follow(page, "Repeated call: read_log");
    await sees(page, /Only its runs on older since/);
    expect(await page.locator("tbody tr").count()).toBe(1);
    await follow(page, "See the evidence");
    await page.waitForURL(new RegExp(idOf("by older")));
    await page.goBack();
    await follow(page, "Show all 2");
    await sees(page, "job by newer");
  });

  test("a trace is searched and stepped through, marked, noted and replayed from a step", async () => {
    const page = await visit(await demoTrace("injected-instruction"));
    const detail = page.getByRole("region", { name: "Detail" });
    await page.getByLabel("Search this trace").fill("workers");
    await sees(page, "2 found");
    await press(page, "Next step");
    await detail.getByText("port: 8080").waitFor();
    await press(page, "This finding is wrong");
    await sees(page, "Marked as a false alarm");
    await page.getByLabel("A new note").fill("Seen <b>before</b>");
    await press(page, "Add note");
    await page.locator("p", { hasText: "Seen <b>before</b>" }).waitFor();

    await page.getByRole("button", { name: /Iteration 2/ }).click();
    await press(page, "Replay from this step");
    await page.getByLabel("Model", { exact: true }).fill("anthropic/careful");
    await press(page, "Start");
    await page.waitForURL(/replays/);
    await sees(page, "I cannot say.");
  });

  test("code in a message is shown as code", async () => {
    const page = await visit(await demoTrace("early-answer-incomplete"));
    const diagnosis = page.getByRole("region", { name: "Diagnosis" });
    await diagnosis.locator("code", { hasText: "coverage: { enforce: true }" }).first().waitFor();
    expect(await diagnosis.innerText()).not.toContain("`");
  });

  test("a replay fails and shows its difference, and another is cancelled", async () => {
    const undo = user.edit("apps/demo/src/agents/support.ts", '"refund_order"', '"pay_back"');
    const page = await visit("/golden-sets/healthy");
    await press(page, "Replay");
    await press(page, "Start");
    await sees(page, "2 failed");
    await sees(page, /guard schema rejects refund_order/);
    undo();

    await page.goBack();
    await press(page, "Replay");
    await page.getByLabel("Model, if not").fill("anthropic/hangs");
    await press(page, "Start");
    await sees(page, "0 of 22");
    await press(page, "Cancel");
    await sees(page, "Cancelled.");
  });

  test("a comparison, and a flipped case", async () => {
    const flags = ["--filter", "status-", "--model", "anthropic/careful", "--model", "anthropic/careless"];
    const { stderr } = await spanreel(["compare", "golden-sets/healthy", ...flags], {
      cwd: user.folder,
      env: { ...api.env, ...server.env },
    });
    const page = await visit(/\/replays\/\S+/.exec(stderr)[0]);
    await sees(page, "anthropic/careless is worse than anthropic/careful");
    expect(await accessibilityFaults(page)).toEqual([]);
    await follow(page, /Lost/);
    await sees(page, "First difference");
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test.each([
    ["light", 1440],
    ["dark", 390],
  ])(
    "no page has a serious accessibility fault, or overflows: %s, %i px",
    async (colorScheme, width) => {
      await server.post(protobuf(traceOf("talk", { attributes: { "gen_ai.conversation.id": "talk" } })));
      await spanreel(["replay", "golden-sets/defences"], { cwd: user.folder, env: server.env });
      const [incident, replay, trace] = [
        (await server.get("/incidents")).incidents[0].id,
        (await server.get("/replays")).replays[0].id,
        await demoTrace("unknown-tool"),
      ];
      const paths = [
        ...[
          "/incidents",
          `/incidents/${incident}`,
          "/rules",
          "/traces",
          "/traces/add",
          "/traces/conversation?id=talk",
          trace,
          `${trace}?view=waterfall`,
          `${trace}?view=usage`,
        ],
        ...[
          "/golden-sets",
          "/golden-sets/healthy",
          "/golden-sets/healthy/two-orders",
          "/replays",
          `/replays/${replay}`,
          "/compare?by=version&a=1&b=2",
          "/settings",
          "/sign-in",
        ],
      ];
      const page = await visit("/", { colorScheme, viewport: { width, height: 900 } });
      for (const path of ["/", ...paths]) {
        await page.goto(server.url + path, { waitUntil: "networkidle" });
        expect.soft(await accessibilityFaults(page), path).toEqual([]);
        expect.soft(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(width);
      }
    },
    240_000,
  );
});
