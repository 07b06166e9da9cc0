import * as esbuild from "esbuild";
import { join } from "node:path";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import webpack from "webpack";
import { launch } from "../../tools/web/browsers.ts";
import { serve } from "../../tools/web/serve.ts";
import { lacks, PROJECT, writeFiles } from "./project.ts";

const RUN = `run("import json, hashlib; json.dumps([hashlib.sha1().hexdigest()[:4]])")`;
const folder = writeFiles("bundled", {
  "index.html": '<!doctype html><script type="module" src="./main.js"></script>',
  "main.js": `import { run } from "krait";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const fromWorker = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    Promise.all([${RUN}, fromWorker]).then((results) => (document.title = results), (error) => (document.title = error));`,
  "worker.js": `import { run } from "krait"; ${RUN}.then(postMessage, (error) => postMessage(String(error)));`,
  "esbuild/index.html": '<!doctype html><script type="module" src="./main.js"></script>',
  "webpack/index.html": '<!doctype html><script src="./main.js"></script>',
});

describe.skipIf(lacks("chromium"))("with no configuration, on the main thread and in a worker", () => {
  let browser, server;
  beforeAll(async () => ([browser, server] = await Promise.all([launch("chromium"), serve(PROJECT)])));
  afterAll(async () => (server?.close(), await browser?.close()));

  async function check(address: string) {
    const page = await browser.newPage();
    await page.goto(address, { timeout: 0 });
    await page.waitForFunction("document.title", { timeout: 0 });
    expect(await page.title()).toBe('["da39"],["da39"]');
    await page.close();
  }

  test("esbuild", async () => {
    const entryPoints = ["main.js", "worker.js"];
    await esbuild.build({ absWorkingDir: folder, entryPoints, bundle: true, format: "esm", outdir: "esbuild" });
    await check(`${server.origin}/bundled/esbuild/`);
  });

  test("webpack", async () => {
    // Minifying takes long, and tests only the minifier.
    const options = { context: folder, entry: "./main.js", output: { path: join(folder, "webpack") } };
    const compiler = webpack({ ...options, mode: "production", optimization: { minimize: false }, performance: false });
    const report = await new Promise((resolve, reject) =>
      compiler.run((error, stats) => (error ? reject(error) : resolve(stats.toString("errors-warnings")))),
    );
    expect(report).toBe("webpack compiled successfully");
    await check(`${server.origin}/bundled/webpack/`);
  });

  test("Vite's build", async () => {
    const build = { outDir: "vite", reportCompressedSize: false };
    await vite.build({ root: folder, base: "./", logLevel: "error", configFile: false, build });
    await check(`${server.origin}/bundled/vite/`);
  });

  test("Vite's server", async () => {
    const settings = { optimizeDeps: { entries: "index.html" }, server: { host: "127.0.0.1", port: 0, watch: null } };
    const development = await vite.createServer({ root: folder, logLevel: "error", configFile: false, ...settings });
    try {
      await check((await development.listen()).resolvedUrls.local[0]);
    } finally {
      await development.close();
    }
  });
});
