// What a user does in the explorer, and then sees. explorer.rs has the launch of each scene.

import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";

export async function tour({ page, sees }) {
  // The JDK is folded until it is asked for, and a module can be chosen by keyboard.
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
}

export async function missingModule({ page, sees }) {
  await sees("#status .bad", "does not start");
  await sees("#banner", "2 errors");
  await sees(".node.missing", "shop.api");
  await sees(".edge.broken");
  await page.locator(".node", { hasText: "shop.app" }).click();
  await sees("aside .bad", "shop.api, which is missing");
}

export async function layers({ page, open, sees, count }) {
  await open("view=modules&module=plugin.two");
  await page.locator("aside details", { hasText: "Requires" }).getByRole("link", { name: "lib" }).click();
  await sees("aside h2", "lib 2.0");
  await sees("aside details", "plugin.two");
  assert.equal(await count("aside details", "plugin.one"), 0);

  await open("view=modules&module=java.sql");
  await sees(".node.selected", "java.sql");
  await sees(".toolbar", "Around java.sql");
  await sees(".node", "java.xml");

  await open("view=modules");
  await page.getByLabel("Filter modules").fill("PLUGIN");
  await page.reload();
  await sees("aside li", "plugin.one");
  assert.equal(await count("aside li"), 2);

  // The layer's loader asks its parent, and that asks on.
  await open("view=which&loader=two&name=java.sql.Date");
  await sees(".node.selected", "platform");
  assert.equal(await count(".edge.lit"), (await count(".node.lit")) || -1);
}

export async function bundles({ page, open, sees }) {
  await sees(".toolbar", "Of 44 loaders, those around app are shown");
  await page.locator("details", { hasText: "do not resolve" }).getByRole("link").click();
  await sees("aside .bad", "absent");
  await sees(".node.unresolved", "f/lonely");
  await open("view=loaders&loader=f/b1");
  await sees("aside li", "p0 from f/b0");
  await sees(".edge.bound.lit");
  await open("view=which&loader=f/b1&name=p0.C");
  await sees(".node.selected", "f/b0");
  await sees(".edge.bound.lit");
}

export async function manyModules({ page, sees }) {
  await sees("svg[width] .node", "m99");
  const hub = await page.locator(".node", { hasText: "m99" }).boundingBox();
  assert.ok(hub.y > 0 && hub.y < page.viewportSize().height && hub.height > 26, JSON.stringify(hub));
}

export async function refusedChange({ open, sees }) {
  await open("view=findings");
  await sees("#status .good", "starts");
  renameSync("next.jar", "mods/app.jar");
  await sees("#status .bad", "the last change broke it");
  await sees("article", "module-not-found");
  await sees("article .fix");
}

export async function serverDown({ page, sees }) {
  await sees("#status .good", "starts");
  await page.route("**/api/events", (route) => route.abort());
  await page.reload();
  await sees("#status .bad", "no connection");
}

export async function trying({ page, open, sees, count }) {
  const box = page.locator("#line");
  const attempt = async (line) => {
    if (line) await box.fill(line);
    await Promise.all([page.waitForResponse("**/api/try"), box.press("Control+Enter")]);
    await sees("main:not([aria-busy])");
  };
  await open("view=try");
  await attempt();
  await sees("p", "the same as now");
  await attempt();
  await attempt("java \\\n    -cp b.jar:a.jar \\\n    -Dkey=hunter2 app.Main");
  await sees("h2 .good", "Starts");
  await sees("li", "p.Same: a.jar → b.jar");
  assert.doesNotMatch(page.url(), /hunter2|jar/);
  await attempt("/opt/other/bin/java -cp a.jar app.Gone");
  await sees(".card.warning", "not on /opt/other/bin/java");
  await page.goBack();
  await sees("h2 .good", "Starts");
  assert.match(await box.inputValue(), /b\.jar:a\.jar/);

  await box.fill("-cp a.jar half typed");
  await box.evaluate((element) => element.setSelectionRange(4, 4));
  renameSync("next.jar", "b.jar");
  await sees("#status", "generation 2");
  await sees("main:not([aria-busy])");
  await page.keyboard.type("X");
  assert.equal(await box.inputValue(), "-cp Xa.jar half typed");

  await attempt("-cp a.jar -Dname=my app app.Main");
  await sees("h2 .bad", "Does not start");
  assert.equal(await count(".card.success"), 0);
}

export async function searching({ page, sees }) {
  const box = page.getByLabel("Find a class");
  for (const [typed, meant, outcome] of [
    ["logback.xml", "logback.xml", "success"],
    ["spark.Context", "org.spark.Context", "success"],
    ["gone.properties", "gone.properties", "error"],
    ["org/spark/Context", "org.spark.Context", "success"],
    ["org/spark/Gone.class", "org.spark.Gone", "error"],
  ]) {
    await box.fill(typed);
    await box.press("Enter");
    await sees(`aside:has(.card.${outcome}) h2`, meant);
    assert.equal(await box.inputValue(), typed);
  }
}

export async function fixedLine({ page, open, sees, copied }) {
  await open("view=findings");
  await page.locator("article", { hasText: "--patch-module" }).getByText("Copy", { exact: true }).click();
  await sees("button", "Copied");
  assert.match(await copied(), /'.*my dir.*'/);
  await page.locator(".success").getByText("Copy", { exact: true }).click();
  await sees(".success button", "Copied");
  assert.match(await copied(), /^java .*'.*my dir.*'.* app\/app\.Main$/);
  await page.getByText("Try this line").click();
  await sees("details", "Findings that are gone");
}

export async function libraries({ page, open, sees, count }) {
  await sees(".edge.broken");
  await page.locator(".node", { hasText: "orders.jar" }).click();
  await sees("aside li", "prices-1.0.jar broken");

  await page.route("**/api/link", (route) => sees("#progress:not([hidden])").then(() => route.continue()));
  await open("view=findings&of=link");
  await sees("summary", "prices-1.0.jar: 1 error");
  await sees("article li", "at orders.Main.main");
  await page.getByLabel("Filter findings").fill("nothing has this");
  assert.equal(await count("article"), 0);
  await page.getByLabel("Filter findings").fill("PRICES");
  await sees("article");
}

export async function missingClass({ page, open, sees }) {
  await open("view=libraries");
  await sees(".node.missing", "p.Gone");
  await sees("aside summary", "Missing 1");
  const listed = page.locator("aside details", { hasText: "Libraries 2" }).locator("li");
  assert.deepEqual(await listed.allInnerTexts(), ["apple.jar", "zebra"]);
}

export async function recording({ sees }) {
  await sees(".node", "parent-first, 1 on its path");
}
