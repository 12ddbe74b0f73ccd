import { mockAnthropic } from "@spanreel/models/testing/mock-anthropic";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { sees, visit } from "./testing/pages.ts";
import { exec } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

/** Runs in the page: whether there are some, and the list that scrolls shows them all. */
const areInView = (rows: Element[]) =>
  rows.length > 0 &&
  rows.every((row) => {
    const [own, list] = [row, row.closest("ol").parentElement].map((box) => box.getBoundingClientRect());
    return own.top >= list.top && own.bottom <= list.bottom;
  });

describe.skipIf(lacksBrowser())("a trace's page in a browser", () => {
  const database = sharedDatabase();
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;
  beforeAll(async () => {
    [server, browser] = await Promise.all([database.serve(), launchBrowser()]);
  });
  afterAll(() => browser.close());

  const open = (path: string, options = {}) => visit(browser, server.url + path, options);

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
    const page = await open(`/traces/${summary.id}`, { viewport: { width: 1440, height: 1600 } });
    await sees(page, "Rejected by path-scope");
    await sees(page, "Stopped the run");
  });

  test("a trace's text stays text, and a running trace grows", async () => {
    const name = `<img src=x onerror=alert(1)> ![p](${server.url}/pixel.png)`;
    const [root, ...rest] = traceOf(name, { attributes: { "user.id": "=cmd()" } });
    await server.post(protobuf(rest.slice(0, 6)));
    const page = await open(`/traces/${idOf(name)}`);
    await sees(page, "[image: p");
    expect(await page.locator("img").count()).toBe(0);
    await server.post(protobuf([root, ...rest]));
    await sees(page, "The disk was full.");
    await server.settled();
    expect(await (await fetch(`${server.url}/traces/export.csv?q=onerror`)).text()).toContain(`"'=cmd()"`);
  });

  test("a running trace stays where its reader is, when it grows after a step was picked", async () => {
    const [root, ...rest] = traceOf("picked", { calls: 4 });
    await server.post(protobuf(rest.slice(0, 6)));
    const page = await open(`/traces/${idOf("picked")}`);
    await page.keyboard.press("j");
    await page.waitForURL(/step=2/);
    await page.evaluate("scrollTo(0, 200)");
    await server.post(protobuf([root, ...rest]));
    await sees(page, "The disk was full.");
    expect(await page.evaluate("scrollY")).toBeGreaterThan(100);
  });

  test("a long trace opens at any step, and brings its other rows as they are scrolled to", async () => {
    const [root, ...rest] = traceOf("long", { calls: 600 });
    await server.post(protobuf(rest.slice(0, 1650)));
    const page = await open(`/traces/${idOf("long")}?step=1001`);
    const transcript = page.getByRole("list", { name: "Transcript" });
    const isInView = (text: string) => transcript.getByText(text).evaluateAll(areInView);
    const rowInView = (text: string) => expect.poll(() => isInView(text), { timeout: 10_000 }).toBe(true);
    // The end moves as rows come and are measured, so this keeps scrolling, as a reader would.
    const scrollToEnd = () =>
      transcript.evaluate((list) => list.parentElement.scrollTo(0, list.scrollHeight));
    const rowAtEnd = (text: string) =>
      expect.poll(() => scrollToEnd().then(() => isInView(text)), { timeout: 10_000 }).toBe(true);

    await rowInView("/logs/long/499.log");
    expect(await transcript.locator("[aria-current=true]").innerText()).toMatch(/^1001\s.*499\.log/s);
    expect(await page.content()).not.toContain("/logs/long/300.log");
    await page.getByLabel("Search this trace").fill("/300.log");
    await sees(page, "1 found");
    await page.keyboard.press("Enter");
    await rowInView("/logs/long/300.log");

    await rowAtEnd("/logs/long/549.log");
    await server.post(protobuf([root, ...rest]));
    await transcript.getByText("/logs/long/550.log").waitFor();
    await rowAtEnd("The disk was full.");
  });
});
