// Drives the explorer as a user would. explorer.rs runs it in the project's directory.

import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [executablePath, base] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
const page = await context.newPage();
const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("request", (request) => request.url().startsWith(base) || problems.push(request.url()));
const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

try {
  // The JDK is folded until it is asked for, and a module can be chosen by keyboard.
  await page.goto(base);
  await sees(".node.folded", "JDK");
  assert.equal(await page.locator(".node", { hasText: "java.sql" }).count(), 0);
  await page.locator(".node", { hasText: "lib" }).press("Enter");
  await sees("aside details", "lib.api");
  await page.getByLabel("JDK modules").selectOption("all");
  await sees(".node", "java.sql");

  // A link shows the same, and a hot swap shows without a reload.
  await page.reload();
  await sees(".node.selected", "lib");
  renameSync("next.jar", "mods/lib.jar");
  await sees("aside h2", "lib 2.0");

  await page.keyboard.press("/");
  await page.keyboard.type("same");
  await sees("[role=option][aria-selected=true]", "p.Same");
  await page.keyboard.press("Enter");
  await sees(".way .found", "a.jar");
  await sees(".way .lost", "b.jar");
  await sees(".node.lit", "platform");

  // Names stay text.
  await page.getByLabel("Find a class").fill("<img");
  await sees("[role=option]", "p.<img>");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Loaders" }).click();
  await sees(".node", "<img src=x>");
  assert.equal(await page.locator("img").count(), 1);

  await page.getByRole("link", { name: "Try" }).click();
  await page.locator("#line").fill("-p mods -cp a.jar:b.jar app.Main");
  await page.keyboard.press("Control+Enter");
  await sees("h2", "Does not start");
  await sees("details", "Modules removed");

  await page.getByRole("link", { name: "Findings" }).click();
  await sees("h2", "Starts");
  await page.locator("article", { hasText: "duplicate-class" }).getByText("Copy", { exact: true }).click();
  await sees("button", "Copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\.jar|one/);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByLabel("Switch between light and dark").click();
  assert.notEqual(await background(), light);

  writeFileSync("a.jar", "torn");
  await sees("#banner", "a.jar can't be read");
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
