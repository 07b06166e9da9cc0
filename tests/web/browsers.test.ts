import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launch } from "../../tools/web/browsers.ts";
import { serve } from "../../tools/web/serve.ts";
import { wheel } from "../packages/wheels.ts";
import { lacks, PROJECT, writeFiles } from "./project.ts";

const ENTRY = "/node_modules/krait/dist/web/index.js";
const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

writeFiles("plain", {
  "index.html": '<!doctype html><script type="module" src="main.js"></script>',
  "main.js": `import * as krait from "${ENTRY}"; globalThis.krait = krait;`,
  "worker.js": `import { run } from "${ENTRY}"; postMessage(await run("import json; json.dumps([6 * 7])"));`,
});

describe.for(["chromium", "firefox"] as const)("%s", (name) => {
  if (lacks(name)) return test.skip("is not installed");
  let browser, server, requests: string[], refused: RegExp | undefined;

  beforeAll(async () => {
    browser = await launch(name);
    server = await serve(PROJECT, 0, ({ url }, response) => {
      if (url.includes("/krait/")) requests.push(url);
      if (url.startsWith("/plain/")) response.setHeader("content-security-policy", POLICY);
      response.setHeader("cache-control", "no-store");
      return refused?.test(url) && !!response.writeHead(503).end();
    });
  });
  afterAll(async () => (server?.close(), await browser?.close()));

  async function open(path = "/plain/") {
    [requests, refused] = [[], undefined];
    const page = await browser.newPage();
    await page.goto(server.origin + path);
    return page;
  }

  /** The body of an async function. It is text, since the test runner rewrites functions. */
  const inPage = (page, body: string) => page.evaluate(`(async () => { ${body} })()`);

  test("printing a line takes three files, under the floor", async () => {
    const page = await open();
    const body = `let text = ""; await krait.run("print(6 * 7)", { stdout: (line) => (text += line) }); return text`;
    expect(await inPage(page, body)).toBe("42\n");
    expect(requests).toHaveLength(3);
    const size = requests.reduce((total, url) => total + gzipSync(readFileSync(join(PROJECT, url))).length, 0);
    expect(size).toBeLessThan(1_200_000);
  });

  test("modules and pieces download on demand", async () => {
    const source = `
      import asyncio, hashlib, zlib, bz2, inspect, colorsys
      await asyncio.sleep(0.001)
      packed = bz2.compress(zlib.compress(b"krait"))
      [hashlib.md5(zlib.decompress(bz2.decompress(packed))).hexdigest()[:4], "\\N{SNAKE}", "é".encode("cp850").hex(),
       inspect.getsource(colorsys.rgb_to_yiq).split("(")[0], __import__("fractions").Fraction(2, 4).denominator]`;
    const digest = (await import("node:crypto")).createHash("md5").update("krait").digest("hex").slice(0, 4);
    const result = await inPage(await open(), `return krait.run(${JSON.stringify(source)})`);
    expect(result).toEqual([digest, "🐍", "82", "def rgb_to_yiq", 2]);
  });

  test("a file opens in any encoding", async () => {
    const source = `open("/a", "w", encoding="windows-1251", buffering=1).write("я\\n"); open("/a", "rb").read().hex()`;
    expect(await inPage(await open(), `return krait.run(${JSON.stringify(source)})`)).toBe("ff0a");
  });

  test("a wheel installs from its address", async () => {
    const { filename, bytes } = wheel("greeting 1.2");
    writeFiles("wheels", { [filename]: bytes });
    const body = `return krait.run("import greeting; greeting.version", { packages: ["${server.origin}/wheels/${filename}"] })`;
    expect(await inPage(await open("/examples/browser/"), `const krait = await import("krait"); ${body}`)).toBe("1.2");
  });

  test("a synchronous call imports what was preloaded, and says what to do otherwise", async () => {
    const body = `const python = await krait.createPython({ preload: ["json"] });
      const results = [python.runSync("import json; json.dumps([1])")];
      try { python.runSync("import fractions") } catch (error) { results.push(error.type, error.message) }
      return [...results, await python.run("import fractions; 1")]`;
    const [text, type, message, later] = await inPage(await open(), body);
    expect([text, type, later]).toEqual(["[1]", "ImportError", 1]);
    expect(message).toMatch(/'fractions' has not been downloaded.*preload/);
  });

  test("a failed download is an ImportError with the address, and can be tried again", async () => {
    const page = await open();
    await inPage(page, "globalThis.python = await krait.createPython()");
    refused = /colorsys/;
    const source = "try:\n import colorsys\nexcept ImportError as error:\n result = str(error)\nresult";
    const message = await inPage(page, `return python.run(${JSON.stringify(source)})`);
    expect(message).toContain(`${server.origin}/node_modules/krait/dist/web/packs/colorsys.`);
    refused = undefined;
    expect(await inPage(page, `return python.run("import colorsys; colorsys.__name__")`)).toBe("colorsys");
  });

  test("a traceback shows the library's lines", async () => {
    const body = `return krait.run("import json\\njson.loads('{')").catch((error) => [error.line, error.traceback])`;
    const [line, traceback] = await inPage(await open(), body);
    expect(line).toBe(2);
    expect(traceback).toContain("return _default_decoder.decode(s)");
  });

  test("the page stays live during an endless loop, which a signal stops", async () => {
    const body = `const python = await krait.createPython();
      const stopped = await python.run("while True: pass", { signal: AbortSignal.timeout(200) }).catch((error) => error.name);
      return [stopped, await python.run("input()", { stdin: async () => "typed" })]`;
    expect(await inPage(await open(), body)).toEqual(["TimeoutError", "typed"]);
  });

  test("hot code is compiled under the policy", async () => {
    const body = `let count = 0;
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, args) => (count++, new Module(...args)) });
      return [await krait.run("def f():\\n t = 0\\n for i in range(10**7): t += i\\n return t\\nf()"), count > 0]`;
    expect(await inPage(await open(), body)).toEqual([49999995000000, true]);
  });

  test("it runs in a worker", async () => {
    const body = `const worker = new Worker("worker.js", { type: "module" });
      return new Promise((resolve, reject) => ((worker.onmessage = ({ data }) => resolve(data)), (worker.onerror = reject)))`;
    expect(await inPage(await open(), body)).toBe("[42]");
  });

  test("the example page works", async () => {
    const page = await open("/examples/browser/");
    await page.waitForFunction(`document.querySelector("output").textContent.includes("median")`);
    expect(await page.evaluate(`document.querySelector("output").textContent`)).toBe("mean 18.00, median 15.5");
  });
});
