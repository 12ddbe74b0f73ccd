import { readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacksBrowser, launchBrowser } from "./testing/browser.ts";
import { press, sees, visit } from "./testing/pages.ts";
import { sharedDatabase } from "./testing/shared-database.ts";
import { idOf, protobuf, traceOf } from "./testing/workload.ts";

describe.skipIf(lacksBrowser())("projects and keys in a browser", () => {
  const database = sharedDatabase();
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  test("one click removes the demo, and an empty project takes a dropped file", async () => {
    const fresh = await database.serve({}, "--demo");
    const page = await visit(browser, `${fresh.url}/`);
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
    const page = await visit(browser, `${two.url}/settings?project=shop`);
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

  test("a shared server asks for a key, makes keys, and switches projects", async () => {
    const shared = await database.serve({ SPANREEL_ADMIN_KEY: "an-admin-key-for-this-test" });
    const page = await visit(browser, `${shared.url}/settings`);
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
