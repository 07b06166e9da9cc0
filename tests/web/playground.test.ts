import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launch } from "../../tools/web/browsers.ts";
import { buildPlayground } from "../../tools/web/playground.ts";
import { serve } from "../../tools/web/serve.ts";
import { lacks, PROJECT } from "./project.ts";

describe.skipIf(lacks("chromium"))("the playground", () => {
  let browser, server, page;
  const requests: string[] = [];

  beforeAll(async () => {
    await buildPlayground(join(PROJECT, "playground"));
    [browser, server] = await Promise.all([
      launch("chromium"),
      serve(PROJECT, 0, ({ url }) => void requests.push(url)),
    ]);
    page = await browser.newPage();
    await page.goto(`${server.origin}/playground/`);
  });
  afterAll(async () => (server?.close(), await browser?.close()));

  const textOf = (selector: string, where = page) =>
    where.evaluate(`document.querySelector(${JSON.stringify(selector)}).textContent`);
  const until = (selector: string, text: string) => expect.poll(() => textOf(selector)).toContain(text);

  async function press(key: string) {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
  }

  async function run(source: string) {
    await page.focus(".cm-content");
    await press("a");
    await page.keyboard.sendCharacter(source);
    await press("Enter");
  }

  test("runs its first example, and shows what the machine did", async () => {
    await until("#status", "Finished");
    await until("#output", "steps in");
    await until("#instructions", "MultiplyFloat");
    await until("#jit", "escape_time");
    await page.focus("#bytecode-tab");
    for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await until("#object", "→ list");
    expect(await textOf("#object")).toMatch(/header: refcount1.*03 00 00 00length3.*items0x[0-9a-f]+$/);
    expect(requests.filter((url) => url.includes("pyodide"))).toEqual([]);
  });

  test("asks for input, and shows markup as text", async () => {
    await run("print('<b>' + input('<i>Name? '))");
    await until("#prompt", "<i>Name? ");
    await page.keyboard.type("<img src=x>\n");
    await until("#status", "Finished");
    expect(await textOf("#output")).toBe("<i>Name? <img src=x>\n<b><img src=x>\n");
    expect(await page.$("#screen :is(b, i, img)")).toBe(null);
  });

  test("streams output, and stops an endless loop", async () => {
    await run("while True: print('again')");
    await until("#output", "again");
    await page.click("#stop");
    await until("#status", "Stopped");
  });

  test("marks an error at its line", async () => {
    await run("total = 1\ntotal / 0\nprint(total)");
    await until("#output", "ZeroDivisionError");
    expect(await textOf(".cm-lintRange-error")).toBe("total / 0");
  });

  test("shares a program by its link", async () => {
    await run("print('é🐍')");
    await until("#status", "Finished");
    await page.click("#share");
    await until("#status", "ink");
    const other = await (await browser.createBrowserContext()).newPage();
    await other.goto(await page.evaluate("location.href"));
    await expect.poll(() => textOf(".cm-content", other)).toBe("print('é🐍')");
    await other.close();
  });

  test("races Pyodide", async () => {
    await page.click("#race-tab");
    await page.click("#start-race");
    await expect.poll(() => textOf("#verdict"), { timeout: 100_000 }).toMatch(/[\d.]+× Pyodide's speed/);
    await page.click("#start-race");
    expect(await textOf("#lanes")).toMatch(/^bankKrait [\d.]+ m?sPyodide [\d.]+ m?s/);
  }, 120_000);
});
