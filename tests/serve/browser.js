// Runs one scene of explorer.js in a browser. explorer.rs starts the server, and calls this in the project's directory.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { firefox } from "playwright-for-firefox";
import * as scenes from "./explorer.js";

const [executablePath, base, scene] = process.argv.slice(2);
const isFirefox = executablePath.includes("firefox");
// That channel drives a stock Firefox, by WebDriver BiDi. Playwright 1.65 and later use a command that
// Debian's lacks, so Firefox has an older one of its own.
const browser = await (isFirefox
  ? firefox.launch({ executablePath, channel: "moz-firefox" })
  : chromium.launch({ executablePath }));
const context = await browser.newContext(
  isFirefox ? {} : { permissions: ["clipboard-read", "clipboard-write"] },
);
const page = await context.newPage();
page.setDefaultTimeout(20_000);
const problems = [];
// Firefox counts a stream of events that was cut as an error of the page.
page.on("pageerror", (error) => error.message.includes("/api/events") || problems.push(error.message));
page.on("request", (request) => request.url().startsWith(base) || problems.push(request.url()));

try {
  await page.goto(base);
  await new Map(Object.entries(scenes)).get(scene)({
    page,
    open: (place) => page.evaluate((hash) => location.assign(hash), `#${place}`),
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "attached" }),
    count: (selector, hasText) => page.locator(selector, { hasText }).count(),
    copied: () => page.evaluate(() => navigator.clipboard.readText()),
  });
  assert.deepEqual(problems, []);
} catch (error) {
  const text = await page.locator("body").innerText();
  console.error(
    error.message,
    error.stack.match(/explorer.js:\d+/)?.[0],
    problems,
    text.replaceAll("\n", " | "),
  );
  process.exitCode = 1;
} finally {
  await browser.close();
}
