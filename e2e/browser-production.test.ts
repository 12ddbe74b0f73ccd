import { readdirSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityFaults, lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { answer, expectUsable, follow, go, press, sees, visit } from "./testing/pages.ts";
import { project } from "./testing/product.ts";
import { sharedDatabase } from "./testing/shared-database.ts";

describe.skipIf(lacksBrowser())("the weeks after the first incident, on the demo", () => {
  const database = sharedDatabase();
  const user = project();
  let server: Awaited<ReturnType<typeof database.serve>>;
  let browser: Browser;

  beforeAll(async () => {
    [server, browser] = await Promise.all([
      database.serve({}, "--demo", "--golden-sets", user.folder),
      launchBrowser(),
    ]);
  });
  afterAll(async () => {
    await browser.close();
    user[Symbol.dispose]();
  });

  const open = (path: string, options = {}) => visit(browser, server.url + path, options);
  const count = async (filter: string) => (await server.get(`/traces?limit=1000&${filter}`)).traces.length;
  const rows = (page: Page, table: string) => page.getByRole("table", { name: table }).locator("tbody tr");

  /** In the light theme at full width, and then in the dark one on a phone. */
  async function expectUsableInBoth(page: Page) {
    // A page has no title for a moment each time that it is read again, so it is held still.
    await page.evaluate(`document.body.dataset.holdsPage = "true"`);
    await expect.poll(() => page.title(), { timeout: 15_000 }).not.toBe("");
    expect(await accessibilityFaults(page)).toEqual([]);
    await expectUsable(page);
    await page.evaluate("delete document.body.dataset.holdsPage");
  }

  /** Presses Tab until a link or button with this text has the focus, and then Enter. */
  async function byKeyboard(page: Page, text: string) {
    const hasFocus = () =>
      page.evaluate(
        (wanted) =>
          document.activeElement.matches("a, button") && document.activeElement.textContent.includes(wanted),
        text,
      );
    for (let tabs = 0; !(await hasFocus()); tabs++) {
      if (tabs > 80) throw new Error(`The keyboard does not reach "${text}".`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }

  test("one click from the overview shows the worse release and its sentence, and two more make cases", async () => {
    const page = await open("/");
    await page
      .getByRole("region", { name: "Runs", exact: true })
      .locator("svg text", { hasText: /^v1\.5$/ })
      .waitFor();
    await byKeyboard(page, "Compare with version 1.4");
    await page.getByRole("heading", { name: "Version 1.5 does worse than version 1.4" }).waitFor();
    await sees(page, "the traffic may differ");
    await sees(page, "Demo · scripted");
    const added = (await page.locator("ins").allTextContents()).join(" ");
    expect(added).toContain("Customers hate to wait");
    expect(added).not.toMatch(/\d/);
    await expectUsableInBoth(page);

    await follow(page, /^Hallucination on version 1.5/);
    await sees(page, "release: version:1.5");
    const { differences } = await server.get("/releases/compare?agent=shop-chat&a=version:1.4&b=version:1.5");
    const { mean, runs } = differences.find(({ name }) => name === "hallucination").b;
    expect(await rows(page, "Traces").count()).toBe(Math.round(mean * runs));
    await press(page, "Make golden cases");
    await page.getByLabel("How many").fill("3");
    await press(page, "Add the cases");
    await sees(page, "Added 3 cases to regressions");
    expect(
      readdirSync(user.path("regressions")).filter((name) => name.endsWith(".recording.json")),
    ).toHaveLength(3);
  });

  test("a prompt that holds the date is one release, and a harmless or small release is not accused", async () => {
    const page = await open("/releases");
    const chat = page.getByRole("region", { name: "shop-chat" });
    expect(await chat.getByRole("cell", { name: /^prompt / }).count()).toBe(2);
    await expectUsableInBoth(page);
    await byKeyboard(page, "Compare with model scripted");
    await sees(page, "does not clearly fail more or less");
    await sees(page, "Mean cost went from");
    await go(page, `${server.url}/releases/compare?agent=ops-assistant&a=version:1&b=version:2`);
    await sees(page, "Too few runs to compare");
  });

  test("an incident says which release it began with", async () => {
    const { incidents } = await server.get("/incidents?agent=shop-chat");
    const pathOf = (kind: string) => `/incidents/${incidents.find((one) => one.kind === kind).id}`;
    const page = await open(pathOf("phantom-action"));
    await sees(page, "It began with version 1.5");
    await go(page, server.url + pathOf("repeat"));
    expect(await page.getByText("It began with").count()).toBe(0);
  });

  test("feedback is charted, filtered and shown on its run, and a thumbs-down is an incident", async () => {
    const page = await open("/traces/feedback?range=30d");
    await page.getByRole("region", { name: "conversation.rating" }).locator(".recharts-line").waitFor();
    await expectUsableInBoth(page);
    await byKeyboard(page, "Down");
    await page.getByRole("heading", { name: "Traces" }).waitFor();
    expect(await page.getByLabel("Score", { exact: true }).inputValue()).toBe("thumbs=false");
    const thumbsDown = await count("score=thumbs=false");
    expect(await rows(page, "Traces").count()).toBe(thumbsDown);
    await rows(page, "Traces").getByRole("link").first().click();
    await page.getByRole("list", { name: "Feedback" }).locator("q").waitFor();

    await follow(page, "Incidents");
    await follow(page, "Bad score: thumbs=false");
    await sees(page, `List its ${thumbsDown} runs`);

    await go(page, `${server.url}/settings`);
    const scores = page.getByRole("region", { name: "Bad scores" });
    await scores.getByLabel("A score is bad when").last().fill("conversation.rating<3");
    await scores.getByLabel("Limit, in %").last().fill("20");
    await scores.getByRole("button", { name: "Save" }).click();
    await scores.getByText("Saved.").waitFor();
    expect((await server.get("/project")).scoreRules.at(-1)).toEqual({
      when: "conversation.rating<3",
      incident: false,
      limit: 0.2,
    });
  });

  test("users lead to their conversations, and a conversation to its turns and feedback", async () => {
    const page = await open("/traces?range=30d");
    await byKeyboard(page, "Users");
    await follow(page, "Turns");
    await page.waitForURL(/sort=runs/);
    const [{ id, runs, conversations }] = (await server.get("/users?sort=runs&agent=shop-chat")).users;
    expect(await count(`user=${id}`)).toBe(runs);
    const row = rows(page, "Users").filter({ has: page.getByRole("link", { name: id, exact: true }) });
    expect(await row.getByRole("cell").nth(2).textContent()).toBe(String(runs));
    await expectUsableInBoth(page);

    await row.getByRole("link", { name: `${conversations} conversations` }).click();
    await expect.poll(() => rows(page, "Conversations").count()).toBe(conversations);
    await expectUsableInBoth(page);
    await rows(page, "Conversations").filter({ hasText: "rating" }).getByRole("link").first().click();
    await page.getByRole("list", { name: "Feedback" }).getByText("conversation.rating").waitFor();
  });

  test("a check is tried before it is saved, flags runs, and takes its findings with it", async () => {
    const page = await open("/checks", { refusals: [400] });
    await byKeyboard(page, "New check");
    await page.getByLabel("Name").fill("look-first");
    const yaml = page.getByLabel("What to expect");
    const example = await yaml.inputValue();
    await yaml.fill("expect:\n  tool: {}");
    await press(page, "Try it on recent runs");
    await sees(page, /check:2: .*tools/);
    await yaml.fill(example);
    await byKeyboard(page, "Try it on recent runs");
    await sees(page, /It would flag [1-9]\d* of the latest 100 runs/);
    expect((await server.get("/checks")).checks).toEqual([]);
    await expectUsableInBoth(page);

    await press(page, "Save the check");
    await page.getByRole("article", { name: "look-first" }).waitFor();
    await server.settled();
    await expectUsableInBoth(page);
    await follow(page, new RegExp(`^${await count("kind=look-first")} findings`));
    await sees(page, "Expected a call of get_order.");

    await go(page, `${server.url}/checks`);
    await Promise.all([answer(page, "accept"), press(page, "Delete")]);
    await sees(page, "No check yet");
    await expect.poll(() => count("kind=look-first")).toBe(0);
  });

  test("the demo's real runs are recent, named by their model, and not called scripted", async () => {
    const page = await open("/traces?model=SmolLM2-1.7B-Instruct&range=24h");
    await sees(page, "In which room is the meeting?");
    expect(await page.getByText("Demo · recorded").count()).toBe(5);
    expect(await page.getByText("Demo · scripted").count()).toBe(0);
  });

  test("the demo has a replay and a comparison, which are marked as scripted and go with it", async () => {
    const page = await open("/replays");
    expect(await page.getByText("Demo · scripted").count()).toBe(2);
    await server.api("DELETE", "/demo");
    await go(page, `${server.url}/replays`);
    expect(await page.getByText("Demo · scripted").count()).toBe(0);
    expect(await server.get("/releases")).toEqual({ releases: [] });
  });
});
