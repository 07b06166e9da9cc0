import * as esbuild from "esbuild";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serveWorker } from "../../tools/web/workerd.ts";
import { COMMAND, execute, PROJECT, writeFiles } from "./project.ts";

const build = (folder: string, ...args: string[]) =>
  execute(COMMAND, ["build", "app.py", "--out", "build", ...args], folder, {
    KRAIT_PACKAGES: join(folder, "site"),
    BUILD_SECRET: "hunter2-environment",
  });

const shippedFiles = (folder: string) =>
  readdirSync(join(folder, "build"))
    .filter((name) => /\.(js|wasm|bin)$/.test(name))
    .map((name) => readFileSync(join(folder, "build", name)));

test("the example Worker is under 3 MB, and answers", async () => {
  const folder = join(PROJECT, "examples/worker");
  expect(await build(folder, "--warmup", "warmup.py")).toMatchObject({ status: 0, stderr: "" });
  expect(shippedFiles(folder).reduce((total, bytes) => total + gzipSync(bytes).length, 0)).toBeLessThan(3e6);
  const server = await serveWorker(folder, "worker.js");
  try {
    const response = await fetch(server.origin, { method: "POST", body: "a pylon, a cat and a cat" });
    expect(await response.json()).toEqual({ words: 7, commonest: ["a", "cat", "pylon"], closest: 2 });
  } finally {
    server.close();
  }
});

test("the guide's Worker answers", async () => {
  const guide = readFileSync(join(import.meta.dirname, "../../docs/edge.md"), "utf8");
  const blocks = [...guide.matchAll(/^```\w+\n((?:#|\/\/) (\S+)\n[^]*?)^```/gm)];
  const folder = writeFiles("guide", Object.fromEntries(blocks.map(([, text, name]) => [name, text])));
  expect(await build(folder, "--warmup", "warmup.py")).toMatchObject({ status: 0, stderr: "" });
  const server = await serveWorker(folder, "worker.js");
  try {
    for (const path of ["/ada", "/bo"])
      expect(await (await fetch(server.origin + path)).json()).toEqual({ hello: path });
  } finally {
    server.close();
  }
});

const APP =
  `\ufeffimport asyncio, collections, dataclasses, decimal, functools, io, itertools, logging, os, random, re, shop
from helpers import double

count = 0
seen, table, tags, raw, recent = [], {"a": 1, "b": 2}, {"old"}, bytearray(b"x"), collections.deque([0], 3)
order, text, numbers = collections.OrderedDict(a=1, b=2), io.StringIO(), itertools.count(1)
own, seeded = random.Random(), random.Random(1)

@dataclasses.dataclass
class Totals:
    sum: int = 0
    made = 0

@dataclasses.dataclass(slots=True)
class Slotted:
    last: object = None

totals, slotted = Totals(), Slotted()

def counter():
    calls = 0
    def step():
        nonlocal calls
        calls += 1
        return calls
    return step
step = counter()

@functools.cache
def cached(key):
    return key

def collatz(limit):
    best = 0
    for number in range(1, limit):
        steps = 0
        while number != 1:
            number = number // 2 if number % 2 == 0 else 3 * number + 1
            steps += 1
        best = max(best, steps)
    return best

def visit(name, history=[]):
    global count
    count += 1
    seen.append(name), history.append(name), tags.add(name), raw.extend(name.encode()), recent.append(name)
    table.pop("a", None), order.move_to_end("a"), text.write(name), cached(name), re.compile(name)
    totals.sum += 1
    Totals.made += 1
    totals.extra = slotted.last = os.environ["LAST"] = name
    decimal.getcontext().prec -= 1
    logging.getLogger(name).debug("seen")
    with open("/visits", "a+") as file:
        file.write(name)
        file.seek(0)
        written = file.read()
    return [count, seen, history, sorted(tags), raw.decode(), list(recent), text.getvalue(), written, totals.sum,
        Totals.made, step(), next(numbers), cached.cache_info().currsize, decimal.getcontext().prec, seeded.randrange(100)]

def untouched():
    return [list(table), list(order), hasattr(totals, "extra"), slotted.last, dict(os.environ), os.listdir("/app")]

def draw():
    return [random.random(), own.random(), os.urandom(8).hex()]

async def price(item):
    import fractions
    await asyncio.sleep(0.001)
    return str(fractions.Fraction(double(shop.price(item)), 4))

if __name__ == "__main__":
    raise SystemExit("the guard ran")
`.replaceAll("\n", "\r\n");

const WORKER = `import { createApp } from "./build/index.js";
export default {
  async fetch(request) {
    const { source, isSync, options } = await request.json();
    const app = await createApp({ modules: { shop: { price: async (item) => item.length } }, ...options });
    const outcome = (async () => (isSync ? app.runSync(source) : app.run(source)))();
    const result = await outcome.catch((error) => ({ error: error.type ?? error.kind, message: error.message }));
    app.dispose();
    return Response.json(result);
  },
};`;

describe("an app", () => {
  let server, folder;
  const run = async (source: string, rest = {}) =>
    (await fetch(server.origin, { method: "POST", body: JSON.stringify({ source, ...rest }) })).json();

  beforeAll(async () => {
    folder = writeFiles("an app", {
      "app.py": APP,
      "helpers.py": "import doubling\ndouble = doubling.double",
      "site/doubling/__init__.py": "double = __import__('doubling.' + 'inner').inner.double",
      "site/doubling/inner.py": "def double(number): return 2 * number",
      "warmup.py": "visit('hunter2-warm')\nimport json\njson.loads('{\"hunter2-warm\": 1}')\ncollatz(3000)",
      "words.txt": "data",
      "settings.py": "KEY = 'hunter2-file'",
      ".env": "KEY=hunter2-file",
      "worker.js": WORKER,
    });
    const built = await build(folder, "--warmup", "warmup.py", "--module", "shop", "--include", "words.txt");
    expect(built).toMatchObject({ status: 0, stderr: "" });
    server = await serveWorker(folder, "worker.js");
  });
  afterAll(() => server?.close());

  test("sees nothing of the warm-up, nor of other requests", async () => {
    const fresh = [1, ["x"], ["x"], ["old", "x"], "xx", [0, "x"], "x", "x", 1, 1, 1, 1, 1, 27, 17];
    expect(await run("visit('x')")).toEqual(fresh);
    expect(await run("visit('x')")).toEqual(fresh);
    const [table, order, hasExtra, last, environment, files] = await run("untouched()");
    expect([table, order, hasExtra, last, environment]).toEqual([["a", "b"], ["a", "b"], false, null, {}]);
    expect(files.sort()).toEqual(["app.py", "doubling", "helpers.py", "words.txt"]);
  });

  test("has the same heap after a request that made the memory grow", async () => {
    const addresses = "[id(each) for each in [bytes(size) for size in (100, 10**5, 10**6, 3 * 10**6)]], collatz(3000)";
    const before = await run(addresses);
    expect(await run("len([str(number) for number in range(100_000)])")).toBe(100_000);
    expect(await run(addresses)).toEqual(before);
  });

  test("ships no secret of the build machine's", () => {
    for (const bytes of shippedFiles(folder))
      for (const secret of ["hunter2-environment", "hunter2-file", "hunter2-warm", PROJECT])
        expect(bytes.includes(secret), secret).toBe(false);
  });

  test("has randomness of its own in each request", async () => {
    expect(new Set([...(await run("draw()")), ...(await run("draw()"))]).size).toBe(6);
  });

  test("has its hot code compiled, with the same results", async () => {
    expect(readdirSync(join(folder, "build"))).toContain("unit-0.wasm");
    for (const jit of [true, false])
      expect(await run("collatz(10_000), collatz(True)", { options: { jit } })).toEqual([261, 0]);
  });

  test("waits for the host, and imports inside functions", async () => {
    expect(await run("await price('tea')")).toBe("3/2");
  });

  test("is stopped by its limits, although the clock stands still", async () => {
    expect(await run("while True: pass", { options: { limits: { timeoutMs: 1e9 } } })).toMatchObject({
      error: "steps",
    });
    expect(await run("collatz(10**9)")).toMatchObject({ error: "steps" });
    expect(await run("rows = []\nwhile True: rows.append(bytes(10**5))")).toMatchObject({ error: "memory" });
    expect((await run("import time; time.sleep(5)", { isSync: true })).message).toMatch(/cannot sleep/);
  });

  test("says how to get a module that was left out", async () => {
    expect(await run("import smtplib")).toEqual({
      error: "ImportError",
      message: expect.stringContaining("--include smtplib"),
    });
  });
});

describe("krait build", () => {
  test.for([
    ["an error in the app", { "app.py": "\n1 / 0" }, [], /line 2.*ZeroDivisionError/s],
    ["a missing file", {}, ["--warmup", "absent.py"], /absent\.py/],
    ["an unknown option", {}, ["--fast"], /--fast.*usage/s],
    ["a file of the user's in the way", { "build/index.js": "mine" }, [], /would be lost/],
    [
      "a warm-up that cannot be undone",
      { "app.py": "stream = (n for n in range(9))", "warmup.py": "next(stream)" },
      ["--warmup", "warmup.py"],
      /stream \(a generator\).* which cannot be put back/,
    ],
  ])("refuses %s", async ([title, files, args, message]) => {
    const { status, stderr } = await build(writeFiles(title, { "app.py": "", ...files }), ...args);
    expect(stderr).toMatch(message);
    expect(status).not.toBe(0);
  });
});

test("the package itself runs in workerd, bundled as Wrangler does it", async () => {
  const folder = writeFiles("direct", {
    "worker.js": `import { run } from "krait";
      export default { fetch: async () => new Response(await run("import json; json.dumps([sum(range(9))])")) };`,
  });
  const wasmAsModule = {
    name: "wasm",
    setup: (build) =>
      build.onResolve({ filter: /\.wasm$/ }, ({ resolveDir, path }) => {
        writeFiles("direct/out", { "core.wasm": readFileSync(join(resolveDir, path)) });
        return { path: "./core.wasm", external: true };
      }),
  };
  const options = {
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    plugins: [wasmAsModule],
  };
  await esbuild.build({ ...options, absWorkingDir: folder, entryPoints: ["worker.js"], outdir: "out" });
  const server = await serveWorker(join(folder, "out"), "worker.js");
  try {
    expect(await (await fetch(server.origin)).text()).toBe("[36]");
  } finally {
    server.close();
  }
});
