import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { BUILD_CACHE } from "../../tools/shared/cache.ts";
import { findProgram } from "../../tools/web/browsers.ts";
import { COMMAND, execute, lacks, PROJECT, writeFiles } from "./project.ts";

const ROOT = join(import.meta.dirname, "../..");

writeFiles(".", {
  "smoke.mjs": `import { createPython, LimitError } from "krait";
    const python = await createPython({ modules: { host: { double: async (n) => n * 2 } } });
    await python.run("import host, json, hashlib\\nprint(json.dumps(host.double(sum(i % 7 for i in range(3_000_000)))))");
    const error = await python.run("while True: pass", { limits: { timeoutMs: 50 } }).catch((error) => error);
    console.log(error instanceof LimitError);`,
  "preload.mjs": `const attempt = (python, name) => {
      try { python.runSync("import " + name) } catch (error) { return error.message }
    };
    for (const name of process.argv.slice(2)) {
      // Each copy of the entry point has downloaded nothing yet.
      const fresh = await import("./node_modules/krait/dist/web/index.js?" + name);
      const failure = attempt(await fresh.createPython({ preload: [name], jit: false }), name);
      if (failure) console.log(name, failure);
    }`,
});

const RUNTIMES = { node26: [], deno: ["run", "--allow-read", "--allow-env", "--allow-sys", "--no-remote"], bun: [] };

async function smoke(program: string, args: string[], project = PROJECT) {
  const quiet = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1", DO_NOT_TRACK: "1" };
  const library = await execute(program, [...args, "smoke.mjs"], project, quiet);
  expect(library).toEqual({ stdout: "17999988\ntrue\n", stderr: "", status: 0 });
  const script = ["node_modules/krait/dist/krait.js", "-c", "import re; print(re.sub('a', 'b', 'aa'))"];
  expect(await execute(program, [...args, ...script], project, quiet)).toEqual({
    stdout: "bb\n",
    stderr: "",
    status: 0,
  });
}

test("the library and the command run once installed", async () => {
  await smoke(process.execPath, []);
  expect((await execute(COMMAND, ["examples/hello.py"])).status).toBe(0);
});

// npm fetches every development dependency again for this, so only CI runs it. The build's slow steps are in the cache.
test.runIf(process.env.KRAIT_REQUIRE_ALL)("they run once installed from a git URL", { timeout: 600_000 }, async () => {
  const project = mkdtempSync(join(tmpdir(), "krait-from-git-"));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const repository = join(project, "krait.git");
  const env = { ...process.env, KRAIT_BUILD_CACHE: resolve(ROOT, BUILD_CACHE) };
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd: project, env });
  const git = ["--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=Test", "-c", "user.email=test@invalid"];
  await run("git", "init", "--bare", repository);
  await run("git", ...git, "add", "--all");
  await run("git", ...git, "commit", "--no-gpg-sign", "--message", "The files as they stand");
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  await run("npm", "install", `git+${pathToFileURL(repository)}`, "--prefer-offline", "--no-audit");
  copyFileSync(join(PROJECT, "smoke.mjs"), join(project, "smoke.mjs"));
  await smoke(process.execPath, [], project);
  expect((await run(join(project, "node_modules/.bin/krait"), "-c", "print(6 * 7)")).stdout).toBe("42\n");
});

test("the package brings no other with it", () => {
  expect(readdirSync(join(PROJECT, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["krait"]);
});

describe.for(Object.entries(RUNTIMES))("%s", ([name, args]) => {
  test.skipIf(lacks(name))("runs the library and the command", () => smoke(findProgram(name), args));
});

test("the licences of what is bundled are installed", () => {
  expect(readdirSync(join(PROJECT, "node_modules/krait/dist/licenses"))).toEqual(readdirSync(join(ROOT, "licenses")));
});

test.for([["publint", "--strict"], ["attw"]])("%s passes", async ([tool, ...args]) => {
  const { status, stdout } = await execute(join(ROOT, "node_modules/.bin", tool), [inject("tarball"), ...args], ROOT);
  expect(status, stdout).toBe(0);
});

test("what `preload` fetches is enough for a synchronous import", async () => {
  const names = ["asyncio", "dataclasses", "decimal", "email.message", "hashlib", "pickle", "unittest", "zipfile"];
  expect(await execute(process.execPath, ["preload.mjs", ...names])).toEqual({ stdout: "", stderr: "", status: 0 });
});

test("the example service runs its users' rules, and survives a bad one", async () => {
  const service = spawn(process.execPath, ["examples/rules-service/server.js"], {
    cwd: PROJECT,
    env: { ...process.env, PORT: "0" },
  });
  try {
    const [origin] = /http:\S+/.exec(String(await once(service.stdout, "data")));
    const send = async (method, path, body) => {
      const response = await fetch(origin + path, { method, body });
      return [response.status, await response.json()];
    };
    const order = JSON.stringify({ total: 120, customer: "ada" });
    const rule =
      "import shop\ndef discount(order): return order['total'] // 10 if shop.is_member(order['customer']) else 0";
    expect(await send("PUT", "/rules/members", rule)).toEqual([200, { saved: "members" }]);
    expect(await send("POST", "/rules/members", order)).toEqual([200, { discount: 12 }]);
    expect(await send("PUT", "/rules/broken", "\ndef discount(")).toMatchObject([422, { line: 2 }]);
    await send("PUT", "/rules/endless", "def discount(order):\n while True: pass");
    expect(await send("POST", "/rules/endless", order)).toMatchObject([422, { limit: "time" }]);
    expect(await send("POST", "/rules/members", order)).toEqual([200, { discount: 12 }]);
  } finally {
    service.kill();
  }
});
