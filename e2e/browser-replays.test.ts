import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { expectUsable, follow, go, press, sees, visit } from "./testing/pages.ts";
import { project, spanreel } from "./testing/product.ts";
import { provider, type Seen } from "./testing/provider.ts";
import { sharedDatabase } from "./testing/shared-database.ts";

const ADMIN_KEY = "an-admin-key-for-this-test";
const PRICED = ["plain", "sulks", "wavers"].flatMap((name) => [name, `${name}-20251001`]);
const ORDER = { name: "get_order", args: { id: "7" } };

const logOf = (task: string) => ({
  tools: [{ type: "function", function: { name: "get_order", description: "Looks an order up." } }],
  messages: [
    { role: "user", content: task },
    {
      role: "assistant",
      content: "Let me look.",
      tool_calls: [{ id: "a", type: "function", function: { name: "get_order", arguments: '{"id":"7"}' } }],
    },
    { role: "tool", tool_call_id: "a", content: "shipped" },
    { role: "assistant", content: "It has shipped." },
  ],
});

/** Scripted models, each named for how it behaves. */
function script() {
  const answers = new Map<string, number>();
  return ({ model, said, results }: Seen) => {
    if (model === "hangs") return new Promise<never>(() => {});
    if (model === "judge") return '{"reason": "It gives no date.", "verdict": "fail"}';
    if (results.length === 0)
      return model === "wavers" && said[0].includes("parcel") ? [{ ...ORDER, args: { id: "8" } }] : [ORDER];
    const key = `${model} ${said[0]}`;
    answers.set(key, (answers.get(key) ?? 0) + 1);
    const isWrong = model === "sulks" || (model === "wavers" && answers.get(key) % 2 === 0);
    return isWrong ? "Nobody knows." : "It has shipped.";
  };
}

describe.skipIf(lacksBrowser())("golden sets and replays in a browser, on a shared server", () => {
  const database = sharedDatabase();
  const user = project({
    "prices.json": JSON.stringify(
      Object.fromEntries(PRICED.map((name) => [name, { input: 1000, output: 1000 }])),
    ),
    "terse.txt": "Be terse.",
  });
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;
  let models: Awaited<ReturnType<typeof provider>>;
  let storageState: BrowserContextOptions["storageState"];

  beforeAll(async () => {
    mkdirSync(user.path("sets"));
    models = await provider(script());
    const env = { ...models.env, SPANREEL_ADMIN_KEY: ADMIN_KEY };
    [server, browser] = await Promise.all([
      database.serve(env, "--golden-sets", user.path("sets"), "--prices", user.path("prices.json")),
      launchBrowser(),
    ]);
    const context = await browser.newContext();
    await context.request.post(`${server.url}/auth/key`, { form: { key: ADMIN_KEY } });
    storageState = await context.storageState();
  });
  afterAll(async () => {
    await Promise.all([browser.close(), models[Symbol.asyncDispose]()]);
    user[Symbol.dispose]();
  });

  const open = (path: string, options = {}) =>
    visit(browser, server.url + path, { storageState, ...options });

  async function addCase(set: string, task: string, expected = "answer: { contains: shipped }") {
    await server.api("POST", "/files?name=log.json", logOf(task));
    await server.settled();
    const [{ id: traceId }] = (await server.get(`/traces?q=${encodeURIComponent(task)}`)).traces;
    const { name } = await server.api("POST", `/golden-sets/${set}/cases`, { traceId, expect: expected });
    return { traceId, name, file: `sets/${set}/${name}.yaml`, page: `/golden-sets/${set}/${name}` };
  }

  test("an edit keeps comments and anchors, outlives a visit elsewhere, and overwrites nothing unseen", async () => {
    const { name, file, page: path } = await addCase("edits", "Where is my kettle?");
    const written =
      "# Why this matters\r\nversion: 1\r\ntask: &asked Where is my kettle?\r\ndescription: *asked\r\nexpect:\r\n  # Ask Ana\r\n  findings: none\r\n";
    writeFileSync(user.path(file), written);
    const page = await open(path, { refusals: [400, 409] });
    const editor = page.getByLabel("The case, in YAML");
    const draft = `${await editor.inputValue()}  answer: true # mine\n`;
    await editor.fill(draft);
    await follow(page, "edits");
    await sees(page, "1 case");
    await follow(page, name);
    await expect.poll(() => editor.inputValue()).toBe(draft);

    user.edit(file, "Ask Ana", "Ask Bao");
    await press(page, "Save");
    await sees(page, "The file was changed elsewhere");
    await page.locator("pre", { hasText: "Ask Bao" }).waitFor();
    expect(user.read(file)).toBe(written.replace("Ana", "Bao"));
    await expectUsable(page);
    await press(page, "Save mine over it");
    await sees(page, "Saved to the case's file.");
    expect(user.read(file)).toBe(`${written}  answer: true # mine\r\n`);

    for (const [line, message] of [
      ["  coverage: most", `${name}.yaml:9: expect.coverage: expected a number`],
      ["agent: other.ts", "A case's agent cannot be set from here"],
    ]) {
      await editor.fill(draft + line);
      await press(page, "Save");
      await sees(page, message);
    }
    await editor.fill(draft);

    user.edit(file, "answer: true", "answer: { contains: *shipped* }");
    await go(page, `${server.url}/golden-sets/edits`);
    await sees(page, `${name}.yaml:8: *shipped* names no anchor`);
    await follow(page, name);
    await editor.fill(draft);
    await press(page, "Save");
    await sees(page, "Saved to the case's file.");
  });

  test("adding a run again with personal data redacted leaves none on disk", async () => {
    const { traceId, file } = await addCase("private", "Mail ana.lopez@example.org her order");
    user.edit(file, "version: 1", "# Reported by ana.lopez@example.org, keep this\nversion: 1");
    const page = await open(`/traces/${traceId}`);
    await press(page, "Add to golden set");
    await page.getByLabel("Golden set, or").fill("private");
    await page.getByLabel("Redact personal data too").check();
    await press(page, "Add the case");
    await sees(page, /The set has it already.*Redacted 1 value/);
    await server.api("POST", "/golden-sets/private/cases", { traceId });

    const names = readdirSync(user.path("sets/private"));
    const all = names.map((name) => name + user.read(`sets/private/${name}`)).join();
    expect(names).toHaveLength(3);
    expect(all).not.toContain("lopez");
    expect(all).toContain("keep this");
    expect((await spanreel(["replay", "sets/private"], { cwd: user.folder })).code).toBe(0);
  });

  test("a replay on the Anthropic client has its rubric judged, at the server's prices", async () => {
    await addCase("judged", "When does my lamp come?", "answer: { rubric: It says when. }");
    const page = await open("/golden-sets/judged");
    await press(page, "Replay");
    await page.getByLabel("Model, if not").fill("anthropic/plain");
    await page.getByLabel("Judge, if").fill("anthropic/judge");
    await press(page, "Start");
    await page.getByText("The answer fails its rubric: It gives no date.").waitFor({ timeout: 60_000 });
    await sees(page, "anthropic/judge");
    const asked = models.requests.filter(({ seen }) => ["plain", "judge"].includes(seen.model));
    expect(asked.map(({ url }) => url)).toEqual(Array(3).fill("/v1/messages"));
    const [{ result }] = (await server.get(`${new URL(page.url()).pathname}/cases`)).cases;
    expect(result.trials[0].costUsd).toBe(0.27);
    // The model made the recorded call in other words, and gave the recorded answer.
    await page.getByRole("region", { name: "Side by side" }).getByText("Let me look.").waitFor();
    expect(await page.getByText("First difference").count()).toBe(0);
  });

  test("a bad setting is refused in plain words, and a stepwise replay says that it was one", async () => {
    await addCase("steps", "Where is my desk?");
    const page = await open("/golden-sets/steps", { refusals: [400] });
    async function start(model: string) {
      await press(page, "Replay");
      await page.getByLabel("Model, if not").fill(model);
      await page.getByLabel("Stepwise").check();
      await press(page, "Start");
    }
    await start("anthropic/careful?maxTokens=lots");
    await sees(page, "maxTokens: expected a number.");
    await go(page, `${server.url}/golden-sets/steps`);
    await start("anthropic/careful");
    await sees(page, "1 passed");
    await page.getByRole("definition").getByText("stepwise", { exact: true }).waitFor();
  });

  test("running replays are listed, outlive a reload, and make room when they are cancelled", async () => {
    await addCase("slow", "Where is my chair?");
    const start = () => server.api("POST", "/golden-sets/slow/replays", { model: "anthropic/hangs" });
    const [{ id }] = [await start(), await start(), await start()];
    await expect(start()).rejects.toThrow("cancel it on the Replays page");
    const page = await open(`/replays/${id}`);
    await page.reload();
    await page.getByLabel("Cases replayed").waitFor();
    await follow(page, "Golden sets");
    await follow(page, "Replays");
    const cancels = page.getByRole("region", { name: "Unfinished" }).getByRole("button", { name: "Cancel" });
    for (const left of [3, 2, 1]) {
      await expect.poll(() => cancels.count()).toBe(left);
      if (left === 3) await expectUsable(page);
      await cancels.first().click();
    }
    const slowJobs = async () => (await server.get("/replay-jobs")).jobs.filter(({ set }) => set === "slow");
    await expect.poll(slowJobs).toEqual([]);
    const next = await vi.waitFor(start, 30_000);
    await server.api("DELETE", `/replay-jobs/${next.id}`);
  });

  test("CI uploads a replay and a comparison, which show how they ran and why cases differ", async () => {
    await addCase("orders", "Where is my order?");
    await addCase("orders", "Where is my parcel?");
    await server.api("POST", "/projects", { id: "shop" });
    const { key } = await server.api("POST", "/keys?project=shop", { name: "CI", scope: "ingest" });
    const env = {
      ...models.env,
      SPANREEL_URL: server.url,
      SPANREEL_API_KEY: key,
      CI: "true",
      GITHUB_REF_NAME: "new-prompt",
    };
    async function upload(...args: string[]) {
      const { stderr } = await spanreel(
        [...args, "sets/orders", "--trials", "2", "--prices", "prices.json"],
        { cwd: user.folder, env },
      );
      return /\/replays\/\S+\?project=shop/.exec(stderr)[0];
    }
    const page = await open(
      await upload("replay", "--model", "anthropic/wavers", "--prompt", "terse.txt", "--from-step", "2"),
    );
    for (const fact of ["CI", "new-prompt", "live from step 2", "terse.txt"])
      await page.getByText(fact, { exact: true }).waitFor();
    const sides = page.getByRole("region", { name: "Side by side" });
    const titles = async () =>
      (await sides.getByRole("heading").allInnerTexts()).map((title) => title.replace(/\s+/g, " "));
    expect(await titles()).toEqual(["Trial 1 passed Open the trace", "Trial 2 failed Open the trace"]);
    expect(await sides.getByRole("listitem").filter({ hasText: "First difference" }).innerText()).toMatch(
      /It has shipped.*Nobody knows/s,
    );

    await go(
      page,
      server.url + (await upload("compare", "--model", "anthropic/sulks", "--model", "anthropic/wavers")),
    );
    await page.getByRole("region", { name: "Undecided cases" }).getByText("failed → diverged").waitFor();
    const names = await page
      .getByRole("region", { name: "Cost against pass rate" })
      .getByRole("listitem")
      .all();
    const [upper, lower] = await Promise.all(names.map((name) => name.boundingBox()));
    expect(upper.y + upper.height).toBeLessThanOrEqual(lower.y);
    await expectUsable(page);
    await follow(page, /Won/);
    await sides.waitFor();
    expect(await titles()).toEqual([
      "anthropic/sulks failed Open the trace",
      "anthropic/wavers passed Open the trace",
    ]);
    await page.goBack();
    await follow(page, /where-is-my-parcel/);
    await sees(page, 'asks for get_order(id: "8")');
  });
});
