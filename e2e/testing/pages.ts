import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { accessibilityFaults, openPage } from "./browser.ts";

interface Visit extends BrowserContextOptions {
  /** The statuses of the refusals that the test provokes, which a browser logs as errors. */
  refusals?: number[];
}

/** Opens a page for one test, which fails if the page's console shows an error. */
export async function visit(browser: Browser, url: string, { refusals = [], ...options }: Visit = {}) {
  const { page, errors } = await openPage(browser, options);
  onTestFinished(async () => {
    await page.close();
    expect(
      errors.filter((error) => !refusals.some((status) => error.includes(`status of ${status}`))),
    ).toEqual([]);
  });
  await go(page, url);
  return page;
}

/** Loads an address, and waits until the page would answer a click. */
export async function go(page: Page, url: string) {
  await page.goto(url);
  // React marks the elements that it has taken over.
  const keys = () => page.evaluate(`Object.keys(document.querySelector("main > *") ?? {}).join()`);
  await expect.poll(keys).toContain("__reactProps");
}

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page: Page, name: string | RegExp) => page.getByRole("link", { name }).first().click();
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** Answers the next question that the page puts, and gives its text. */
export function answer(page: Page, choice: "accept" | "dismiss"): Promise<string> {
  return page.waitForEvent("dialog").then((dialog) => dialog[choice]().then(() => dialog.message()));
}

/** Holds the page as it is now to axe and to a phone's width, in the dark theme. */
export async function expectUsable(page: Page) {
  const size = page.viewportSize();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 900 });
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: "light" });
}
