import { expect, onTestFinished, test } from "vitest";
import { accessibilityFaults, lacksBrowser, launchBrowser, openPage } from "./testing/browser.ts";
import { gated } from "./testing/gated.ts";
import { serve, spanreel } from "./testing/product.ts";

test.skipIf(lacksBrowser())("a stale case's page shows the changed words, and what did not run", async () => {
  const shop = await gated();
  const [server, browser] = await Promise.all([serve({}, "--data-dir", shop.path(".data")), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), server.stop()]));
  await shop.record();
  shop.edit("shop.mjs", "up to $100", "up to $200");
  const { code, output } = await spanreel(["replay", "."], { cwd: shop.folder, env: server.env });
  expect(code).toBe(3);

  const { page, errors } = await openPage(browser);
  await page.goto(output.match(/http:\S+/)[0]);
  await page.locator("ins").first().waitFor();
  expect(await page.locator("del, ins").allInnerTexts()).toEqual(["100", "200"]);
  expect(await page.locator("main").innerText()).toContain("get_order, get_policy, issue_refund");
  expect([errors, await accessibilityFaults(page)]).toEqual([[], []]);
});
