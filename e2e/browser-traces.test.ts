import { readdirSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { answer, expectUsable, follow, go, press, sees, visit } from "./testing/pages.ts";
import { project, spanreel } from "./testing/product.ts";
import { query, sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

const call = (id, name, args, result) => [
  {
    role: "assistant",
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: id, content: result },
];
const user = (content) => ({ role: "user", content });
const reply = (content) => ({ role: "assistant", content });
const hello = { messages: [user("Say hello"), reply("Hello.")] };

describe.skipIf(lacksBrowser())("finding, reading and reviewing runs in a browser", () => {
  const database = sharedDatabase();
  const files = project();
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([
      database.serve({}, "--golden-sets", files.path("sets")),
      launchBrowser(),
    ]);
  });
  afterAll(async () => {
    await browser.close();
    files[Symbol.dispose]();
  });

  /** A project for one test, with some chat logs and traces in it. */
  async function seed(id: string, { logs = [], spans = [] } = {}) {
    await server.api("POST", "/projects", { id });
    const headers = { "x-spanreel-project": id };
    for (const log of logs) await server.api("POST", "/files?name=log.json", log, headers);
    if (spans.length > 0) await server.post(protobuf(spans), headers);
    await server.settled(headers);
    const url = (path: string) => `${server.url}${path}${path.includes("?") ? "&" : "?"}project=${id}`;
    return {
      url,
      open: (path: string, options = {}) => visit(browser, url(path), options),
      get: (path: string) => server.get(path, headers),
      settled: () => server.settled(headers),
      csv: async (filter = "") =>
        parse(await (await fetch(url(`/traces/export.csv${filter}`))).text(), { columns: true, bom: true }),
    };
  }
  const rows = (page) => page.getByRole("table", { name: "Traces" }).locator("tbody tr");

  test("a link keeps its project, step and time range, and Back skips a deleted trace", async () => {
    const shop = await seed("links", {
      spans: [
        ...traceOf("linked", { loops: true }),
        ...traceOf("old", { startedAt: Date.now() - 40 * 86_400_000 }),
      ],
    });
    const page = await shop.open(`/traces/${idOf("linked")}?step=12`, {
      viewport: { width: 1200, height: 500 },
    });
    await page.context().addCookies([{ name: "spanreel_project", value: "default", url: server.url }]);
    const step = page.getByRole("list", { name: "Transcript" }).locator("[aria-current=true]").last();
    await expect.poll(async () => (await step.boundingBox())?.y).toBeLessThan(480);
    expect(await page.evaluate("String(fetch)")).toContain("[native code]");

    await follow(page, "Overview");
    await press(page, "30 days");
    await page.locator("nav a[href*='range=30d']").first().waitFor();
    await follow(page, "Incidents");
    await page.getByRole("heading", { name: "Incidents", exact: true }).waitFor();
    expect(await page.getByRole("button", { pressed: true }).allInnerTexts()).toContain("30 days");
    await follow(page, "Traces");
    await sees(page, "job linked");
    expect(await rows(page).count()).toBe(1);
    expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({ project: "links", range: "30d" });

    await follow(page, /job linked/);
    await Promise.all([answer(page, "accept"), press(page, "Delete")]);
    await sees(page, "No trace matches");
    await page.goBack();
    await page.getByRole("heading", { name: "Traces", exact: true }).waitFor();

    // An address from before projects were named in it.
    await go(page, `${server.url}/traces/${idOf("old")}?step=3`);
    await follow(page, "Open it there");
    await page.waitForURL(/step=3&project=links/);
  });

  test("search covers every user turn, goes deep on request, and finds quotes, accents and the prompt in a trace", async () => {
    const messages = [
      { role: "system", content: `${"Be brief. ".repeat(400)}Never mention the moon.` },
      user("Look up my booking"),
      ...call(
        "a",
        "get_booking",
        { note: 'the "blue" room in C:\\hotel' },
        '{"place": "Caf\\u00e9 Z\\u00fcrich"}',
      ),
      reply("Found it."),
      user("Please move it to the shoulder season"),
      reply("I cannot move bookings."),
    ];
    const shop = await seed("search", { logs: [{ messages }, hello] });
    expect((await shop.get("/traces?q=shoulder+season")).traces).toHaveLength(1);
    const first = await shop.get("/traces?q=café+zürich&deep=1&limit=1");
    expect(first).toMatchObject({
      traces: [{ task: "Look up my booking" }],
      scanned: { runs: 2 },
      nextCursor: null,
    });

    const page = await shop.open("/traces?q=café+zürich");
    await sees(page, "No trace matches");
    await follow(page, "Search every reply and tool result too");
    await sees(page, /Read 2 runs in full.*There are no older ones/);
    await follow(page, "Look up my booking");
    for (const phrase of ['"blue" room', "C:\\hotel", "Cafe\u0301 Zürich", "mention the moon"]) {
      await page.getByLabel("Search this trace").fill("");
      await page.getByText(/^\d+ found/).waitFor({ state: "hidden" });
      await page.getByLabel("Search this trace").fill(phrase);
      await sees(page, "1 found");
      await page.keyboard.press("Enter");
      await expect
        .poll(() => page.evaluate(`[...CSS.highlights.get("found") ?? []].map(String)`))
        .toContain(phrase.normalize());
    }
  });

  test("a model's figures on the overview are those of the list that they open", async () => {
    const costing = (name, models) => {
      let calls = 0;
      return traceOf(name, { calls: models.length - 1 }).map((span) => {
        if (span.attributes["gen_ai.operation.name"] !== "chat") return span;
        const model = models[calls++];
        const cost = { "gen_ai.request.model": model, "spanreel.cost_usd": model === "big" ? 5 : 1 };
        return { ...span, attributes: { ...span.attributes, ...cost } };
      });
    };
    const shop = await seed("models", {
      spans: [...costing("mixed", ["big", "small", "big"]), ...costing("cheap", ["small", "small"])],
    });
    const page = await shop.open("/");
    const tiles = async () =>
      [
        await page.getByRole("link", { name: /^Runs/ }).innerText(),
        await page.getByRole("link", { name: /^Cost/ }).innerText(),
      ].map((tile) => tile.split("\n")[1]);
    expect(await tiles()).toEqual(["2", "$13.00"]);
    const axis = page.getByRole("region", { name: /Fail modes/ }).getByText(/^\d+%$/);
    await expect.poll(() => axis.allTextContents()).toEqual(["0%", "1%", "2%"]);

    await page.getByLabel("Model", { exact: true }).selectOption("small");
    await expect.poll(tiles).toEqual(["2", "$3.00"]);
    await follow(page, /^Cost/);
    await sees(page, "only those of small");
    expect((await rows(page).allInnerTexts()).map((row) => /\$\S+/.exec(row)[0])).toEqual(["$1.00", "$2.00"]);
    expect(await shop.csv("?model=big")).toMatchObject([{ costUsd: "10", inputTokens: "200" }]);

    await server.api("DELETE", `/traces/${idOf("mixed")}?project=models`);
    const left = await query(
      server,
      (sql) => sql`select model, runs from run_rollups where project = 'models'`,
    );
    expect(left).toEqual([{ model: "small", runs: 1 }]);
  });

  test("what a model wasted is the same on the overview and on its incident", async () => {
    const spans = traceOf("wasteful", { loops: true }).map((span, at) => {
      const cost = { "gen_ai.request.model": at % 2 ? "odd" : "even", "spanreel.cost_usd": 1 };
      const isCall = span.attributes["gen_ai.operation.name"] === "chat";
      return isCall ? { ...span, attributes: { ...span.attributes, ...cost } } : span;
    });
    const shop = await seed("waste", { spans });
    async function wastedOn(path: string) {
      const page = await shop.open(path);
      const [, tile] = /\$(\S+) wasted/.exec(await page.getByRole("link", { name: /^Cost/ }).innerText());
      await page.getByRole("cell", { name: `$${tile}`, exact: true }).waitFor();
      return Number(tile);
    }
    expect(await wastedOn("/?model=odd")).toBeLessThan(await wastedOn("/"));
  });

  test("an incident opens its own evidence, and a false alarm is nobody's diagnosis", async () => {
    const repeats = (name) => [1, 2, 3, 4, 5, 6].flatMap((n) => call(`${name}${n}`, name, {}, "[]"));
    const messages = [
      user("Find the ledger"),
      ...repeats("list_dir"),
      ...repeats("list_mail"),
      reply("It is not there."),
    ];
    const shop = await seed("alarms", { logs: [{ messages, metadata: { conversation_id: "talk" } }] });
    const [{ findings, conversationId }] = (await shop.get("/traces")).traces;
    const [wrong, real] = findings.map(({ message }) => message);
    const page = await shop.open("/incidents");
    await follow(page, "Repeated call: list_mail");
    await follow(page, "See the evidence");
    await page
      .getByRole("region", { name: "Detail" })
      .getByRole("heading", { name: /list_mail/ })
      .waitFor();

    await page.locator("article", { hasText: wrong }).getByLabel("This finding is wrong").click();
    await sees(page, "Marked as a false alarm");
    await shop.settled();
    expect(await shop.csv()).toMatchObject([{ diagnosis: real, time: expect.stringMatching(/^\d{4}-.*Z$/) }]);
    for (const path of ["/traces", `/traces/conversation?id=${conversationId}`]) {
      await page.goto(shop.url(path));
      await sees(page, real);
      expect(await page.getByText(wrong).count()).toBe(0);
    }
  });

  test("an unknown filter is named, and refused by golden add", async () => {
    const shop = await seed("filters", { logs: [hello] });
    expect(await shop.get("/traces?mod=loop&project=filters")).toMatchObject({ unknownParameters: ["mod"] });
    const page = await shop.open("/traces?mod=loop&status=fine");
    await sees(page, "There is no filter “mod”");
    await sees(page, /“status” is not applied: expected ok, error, .* or /);

    const add = (filter) =>
      spanreel(["golden", "add", "--set", "set", "--filter", filter], { cwd: files.folder, env: server.env });
    const [mistyped, blank] = await Promise.all([add(shop.url("/traces?mod=loop")), add("user=")]);
    expect(mistyped).toMatchObject({ code: 2, stderr: expect.stringContaining('"mod" is no filter') });
    expect(blank).toMatchObject({ code: 2, stderr: expect.stringContaining('"user" has no value') });
    expect(await add(shop.url("/traces?range=7d&sort=cost"))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("say-hello"),
    });
  });

  test("a note and a shorter retention are confirmed before anything goes", async () => {
    const shop = await seed("keeping", { spans: ["a", "b", "c"].flatMap((name) => traceOf(name)) });
    const page = await shop.open(`/traces/${idOf("a")}`);
    await page.getByLabel("A new note").fill("The disk again");
    await follow(page, "Traces");
    await sees(page, "job b");
    await page.goBack();
    await expect.poll(() => page.getByLabel("A new note").inputValue()).toBe("The disk again");
    await press(page, "Add note");
    const [question] = await Promise.all([answer(page, "dismiss"), press(page, "Delete this note")]);
    expect(question).toContain("The disk again");
    expect((await shop.get(`/traces/${idOf("a")}/annotations`)).notes).toHaveLength(1);

    await query(
      server,
      (sql) =>
        sql`update traces set last_seen_at = now() - interval '10 days' where project = 'keeping' and id <> ${idOf("a")}`,
    );
    await follow(page, "Settings");
    await page.getByLabel("Delete traces and replays").fill("7");
    const [warning] = await Promise.all([answer(page, "dismiss"), page.keyboard.press("Enter")]);
    expect(warning).toContain("This deletes 2 traces and 0 replays now");
    await sees(page, "Not saved.");
    expect((await shop.get("/project")).retentionDays).toBeNull();
  });

  test("the first-use page takes a dragged file after a bad one", async () => {
    const page = await (await seed("dropped")).open("/");
    const session = await page.context().newCDPSession(page);
    async function drop(content: string) {
      writeFileSync(files.path("log.json"), content);
      const { x, y } = await page.locator("input[type=file]").boundingBox();
      const data = { items: [], files: [files.path("log.json")], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const)
        await session.send("Input.dispatchDragEvent", { type, x: x + 40, y: y + 40, data });
    }
    await drop("{ not a trace");
    await page.getByRole("main").getByRole("alert").getByText("log.json").waitFor();
    await drop(JSON.stringify(hello));
    await page.getByRole("heading", { name: "Overview" }).waitFor();
  });

  test("a filter is reviewed by keyboard, and its labels score the rules", async () => {
    const at = (minutes, more = {}) => ({
      startedAt: Date.now() - minutes * 60_000,
      attributes: { "user.id": "ana" },
      ...more,
    });
    const spans = [
      traceOf("one", at(1)),
      traceOf("other", at(2, { attributes: {} })),
      traceOf("two", at(3)),
      traceOf("three", at(4, { loops: true })),
    ];
    const shop = await seed("review", { spans: spans.flat() });
    const page = await shop.open("/traces?user=ana");
    const shows = (name) => page.getByRole("heading", { name: `job ${name} failed` }).waitFor();
    await follow(page, "Review");
    await shows("one");
    await expectUsable(page);
    await page.keyboard.press("r");
    await shows("two");
    await page.keyboard.press("a");
    await page.getByRole("dialog", { name: "Add to golden set" }).waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("status").getByRole("link").waitFor();
    // The focus leaves a dialog when its button is disabled. A key must still not judge the run behind it.
    await page.evaluate(() => document.activeElement.blur());
    await page.keyboard.press("r");
    expect(readdirSync(files.path("sets/regressions"))).toContainEqual(expect.stringContaining("job-two"));
    // A key that comes before the next frame still goes to the field of the dialog that was closed.
    await page.getByRole("dialog").evaluate((dialog) => {
      dialog.close();
      dialog.querySelector("input").dispatchEvent(new KeyboardEvent("keydown", { key: "s", bubbles: true }));
    });
    await shows("three");
    await press(page, "This finding is right");
    await page.getByRole("button", { name: "This finding is right", pressed: true }).waitFor();
    await page.keyboard.press("w");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await page.keyboard.press("w");
    await page.keyboard.type("It went round in circles\n");
    await sees(page, "Right: 1. Wrong: 1. No verdict: 1.");
    await expectUsable(page);

    const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Export labels")]);
    const labels = await text(await download.createReadStream());
    expect(
      labels
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { id: idOf("one"), passed: true },
      { id: idOf("three"), passed: false, reason: "It went round in circles", repeat: true },
    ]);
    await follow(page, "Go through the skipped ones");
    await shows("two");

    writeFileSync(files.path("labels.jsonl"), labels);
    writeFileSync(files.path("runs.jsonl"), await (await fetch(shop.url("/api/v1/export"))).text());
    const scores = await spanreel(["check", "runs.jsonl", "--labels", "labels.jsonl", "--json"], {
      cwd: files.folder,
    });
    expect(scores.lines()).toContainEqual(
      expect.objectContaining({ kind: "repeat", labelled: 2, precision: 1, recall: 1 }),
    );
  });
});
