import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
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

async function smoke(program: string, args: string[]) {
  const quiet = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1", DO_NOT_TRACK: "1" };
  const library = await execute(program, [...args, "smoke.mjs"], PROJECT, quiet);
  expect(library).toEqual({ stdout: "17999988\ntrue\n", stderr: "", status: 0 });
  const script = ["node_modules/krait/dist/krait.js", "-c", "import re; print(re.sub('a', 'b', 'aa'))"];
  expect(await execute(program, [...args, ...script], PROJECT, quiet)).toEqual({
    stdout: "bb\n",
    stderr: "",
    status: 0,
  });
}

test("the library and the command run once installed", async () => {
  await smoke(process.execPath, []);
  expect((await execute(COMMAND, ["examples/hello.py"])).status).toBe(0);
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
