import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { follow, press, sees, visit as visitUrl } from "./testing/pages.ts";
import { exec, project, spanreel } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const AGENT = `import { defineAgent, tool } from "spanreel";
const listDir = tool({ name: "list_dir", description: "Lists.", effect: "read", execute: () => [] });
export default defineAgent({ name: "finder", tools: [listDir] });`;

/** Runs in the page: whether there are some, and the list that scrolls shows them all. */
const areInView = (rows: Element[]) =>
  rows.length > 0 &&
  rows.every((row) => {
    const [own, list] = [row, row.closest("ol").parentElement].map((box) => box.getBoundingClientRect());
    return own.top >= list.top && own.bottom <= list.bottom;
  });

describe.skipIf(lacksBrowser())("in a browser", () => {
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

  test("from a user id and a time to that run", async () => {
    const at = (hour) => ({ startedAt: Date.UTC(2026, 2, 1, hour), attributes: { "user.id": "user-9" } });
    await server.post(protobuf([2, 8, 14].flatMap((hour) => traceOf(`at-${hour}`, at(hour)))));
    await server.settled();
    const page = await visit("/traces", { timezoneId: "Asia/Bangkok" });
    for (const [label, value] of [
      ["User", "user-9"],
      ["From", "2026-03-01T14:30"],
      ["To", "2026-03-01T15:30"],
    ]) {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.waitForURL(new RegExp(`${label.toLowerCase()}=`));
    }
    await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
    await follow(page, /job at-8/);
    await page.waitForURL(new RegExp(idOf("at-8")));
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

  test("a narrow list can be sorted, and says when a time is half filled in", async () => {
    const at = (hour) => ({ startedAt: Date.UTC(2026, 1, 1, hour), attributes: { "user.id": "user-3" } });
    await server.post(protobuf([1, 5].flatMap((hour) => traceOf(`hour-${hour}`, at(hour)))));
    await server.settled();
    const page = await visit("/traces?user=user-3", { viewport: { width: 390, height: 900 } });
    await page.getByRole("button", { name: "Filters" }).first().click();
    await page.getByLabel("Order").selectOption("Oldest first");
    await expect.poll(() => page.locator("tbody tr").first().innerText()).toContain("job hour-1");
    await page.getByLabel("From", { exact: true }).pressSequentially("03012026");
    await sees(page, "Needs date and time");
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

  test("guardTools stops a loop and rejects a path in the Vercel example, and its page shows both", async () => {
    await using model = await mockAnthropic((_, n) =>
      n === 0
        ? { tool: "write_note", args: { path: "/etc/motd", text: "x" } }
        : { tool: "read_note", args: { path: "/notes/a" } },
    );
    const env = { ...model.env, OTEL_EXPORTER_OTLP_ENDPOINT: server.url, SPANREEL_TASK: "Update my notes" };
    await exec(
      process.execPath,
      [
        "--input-type=module",
        "-e",
        'const { sdk } = await import("./examples/tracing/otel.mjs"); await import("./examples/vercel-agent/agent.mjs"); await sdk.shutdown();',
      ],
      { env },
    );
    await server.settled();
    const [summary] = (await server.get("/traces?agent=note-keeper")).traces;
    expect(summary).toMatchObject({ toolCalls: 6, guardRejections: 1, modes: ["hijack", "loop"] });
    const page = await visit(`/traces/${summary.id}`, { viewport: { width: 1440, height: 1600 } });
    await sees(page, "Rejected by path-scope");
    await sees(page, "Stopped the run");
  });

  test("a trace's text stays text, and a running trace grows", async () => {
    const name = `<img src=x onerror=alert(1)> ![p](${server.url}/pixel.png)`;
    const [root, ...rest] = traceOf(name, { attributes: { "user.id": "=cmd()" } });
    await server.post(protobuf(rest.slice(0, 6)));
    const page = await visit(`/traces/${idOf(name)}`);
    await sees(page, "[image: p");
    expect(await page.locator("img").count()).toBe(0);
    await server.post(protobuf([root, ...rest]));
    await sees(page, "The disk was full.");
    await server.settled();
    expect(await (await fetch(`${server.url}/traces/export.csv?q=onerror`)).text()).toContain(`"'=cmd()"`);
  });

  test("a long trace opens at any step, and brings its other rows as they are scrolled to", async () => {
    const [root, ...rest] = traceOf("long", { calls: 600 });
    await server.post(protobuf(rest.slice(0, 1650)));
    const page = await visit(`/traces/${idOf("long")}?step=1001`);
    const transcript = page.getByRole("list", { name: "Transcript" });
    const rowInView = (text: string) =>
      expect.poll(() => transcript.getByText(text).evaluateAll(areInView), { timeout: 10_000 }).toBe(true);
    const scrollTo = (share: number) =>
      transcript.evaluate((list, to) => list.parentElement.scrollTo(0, list.scrollHeight * to), share);

    await rowInView("/logs/long/499.log");
    expect(await transcript.locator("[aria-current=true]").innerText()).toMatch(/^1001\s.*499\.log/s);
    expect(await page.content()).not.toContain("/logs/long/300.log");
    await page.getByLabel("Search this trace").fill("/300.log");
    await sees(page, "1 found");
    await page.keyboard.press("Enter");
    await rowInView("/logs/long/300.log");

    await scrollTo(1);
    await rowInView("/logs/long/549.log");
    await server.post(protobuf([root, ...rest]));
    await transcript.getByText("/logs/long/550.log").waitFor();
    await scrollTo(1);
    await transcript.getByText("The disk was full.").waitFor();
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

  test("one click removes the demo, and an empty project takes a dropped file", async () => {
    const fresh = await database.serve({}, "--demo");
    const page = await visit("/", {}, fresh.url);
    await press(page, "Remove the demo");
    await sees(page, "Send your first trace");
    await page.locator("input[type=file]").setInputFiles({
      name: "a.pb",
      mimeType: "application/octet-stream",
      buffer: readFileSync("packages/trace/fixtures/vercel-ai7.pb"),
    });
    await page.getByRole("heading", { name: "Overview" }).waitFor();
  });

  test("a tab keeps to its project while another switches, and is told of a trace in the other", async () => {
    const two = await database.serve();
    await two.api("POST", "/projects", { id: "shop" });
    await two.post(protobuf(traceOf("kept")));
    const page = await visit("/settings?project=shop", {}, two.url);
    await page.context().addCookies([{ name: "spanreel_project", value: "default", url: two.url }]);
    await page.getByLabel("What it is for").fill("exporter");
    await press(page, "Create key");
    await page.locator("pre").waitFor();
    await sees(page, "Project shop");
    expect((await two.get("/keys")).keys).toEqual([]);

    await page.goto(`${two.url}/traces/${idOf("kept")}?project=shop`);
    await page.getByRole("link", { name: "Open it there" }).click();
    await page.getByLabel("Search this trace").waitFor();
  });

  test("a filter keeps a space that was typed before a pause", async () => {
    const page = await visit("/traces");
    const field = page.getByLabel("User", { exact: true });
    await field.pressSequentially("Acme ");
    await page.waitForURL(/user=Acme/);
    await field.pressSequentially("Corp");
    expect(await field.inputValue()).toBe("Acme Corp");
  });

  test("a shared server asks for a key, makes keys, and switches projects", async () => {
    const shared = await database.serve({ SPANREEL_ADMIN_KEY: "an-admin-key-for-this-test" });
    const page = await visit("/settings", {}, shared.url);
    await page.getByLabel("API key").fill("an-admin-key-for-this-test");
    await press(page, "Sign in");
    await page.waitForLoadState("networkidle");
    await page.getByLabel("Its id").fill("side");
    await press(page, "Create project");
    await sees(page, "Project side");
    await page.waitForLoadState("networkidle");
    await page.getByLabel("What it is for").fill("exporter");
    await press(page, "Create key");
    const key = await page.locator("pre").innerText();
    expect((await shared.post(protobuf(traceOf("side")), { authorization: `Bearer ${key}` })).status).toBe(
      200,
    );
    await page.getByLabel("Project", { exact: true }).selectOption("default");
    await sees(page, "Send your first trace");
  });
});
