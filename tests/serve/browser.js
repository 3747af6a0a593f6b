// Runs one scene of explorer.js in a browser. explorer.rs starts the server, and calls this in the project's directory.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import * as scenes from "./explorer.js";

const [executablePath, base, scene] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
const page = await context.newPage();
const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("request", (request) => request.url().startsWith(base) || problems.push(request.url()));

try {
  await page.goto(base);
  await new Map(Object.entries(scenes)).get(scene)({
    page,
    open: (place) => page.goto(`${base}#${place}`),
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "attached" }),
    count: (selector, hasText) => page.locator(selector, { hasText }).count(),
    copied: () => page.evaluate(() => navigator.clipboard.readText()),
  });
  assert.deepEqual(problems, []);
} catch (error) {
  console.error(problems, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
