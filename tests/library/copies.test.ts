import { createPython } from "krait";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";

const inNewProcess = (code: string, input?: Uint8Array) =>
  execFileSync(
    process.execPath,
    ["--expose-gc", "--input-type=module", "-e", `import { createPython } from "krait";\n${code}`],
    {
      cwd: join(import.meta.dirname, "../.."),
      input,
      encoding: "utf8",
    },
  );

describe.each([
  ["a snapshot", (py, options = {}) => createPython({ ...options, snapshot: py.snapshot() })],
  ["a fork", async (py, options = {}) => py.fork(options)],
])("%s", (_, copy) => {
  test("has the state, the files, the open files and the hash seed, and shares none of them", async () => {
    using py = await createPython({ files: { "/in": "one\ntwo\n" }, env: { A: "1" }, argv: ["app"] });
    const hash = await py.run(
      "import os, sys, time\nitems = [1]\nfile = open('/in', 'rb', 0)\nfile.read(4)\nthen = time.monotonic()\nhash('a')",
    );
    using other = await copy(py);
    const look =
      "items.append(2)\nitems, file.read().decode(), hash('a'), os.environ['A'], sys.argv, time.monotonic() >= then";
    for (const each of [other, py]) expect(await each.run(look)).toEqual([[1, 2], "two\n", hash, "1", ["app"], true]);
    other.files.write("/in", "changed");
    expect(await py.run("open('/in').read()")).toBe("one\ntwo\n");
  });

  test("takes its own streams, limits, environment and modules", async () => {
    const stub = () => "old";
    using py = await createPython({
      stdin: "a\nb\n",
      modules: { shop: { price: stub, tax: stub, gone: stub }, extra: {} },
    });
    await py.run("import os, shop\nfrom shop import price, tax, gone\ninput()");
    const lines = [];
    const modules = { shop: { price: async () => "price", tax: () => "tax", rate: 2 } };
    using other = await copy(py, {
      modules,
      stdin: "c",
      stdout: (line) => lines.push(line),
      env: { B: "2" },
      limits: { maxSteps: 1e6 },
    });
    await other.run("print(price(), tax(), shop.rate, hasattr(shop, 'gone'), input(), dict(os.environ))");
    expect(lines).toEqual(["price tax 2 False c {'B': '2'}\n"]);
    await expect(other.run("gone()")).rejects.toThrow("shop.gone is not among this interpreter's modules");
    await expect(other.run("import extra")).rejects.toThrow("No module named 'extra'");
    await expect(other.run("while True: pass")).rejects.toThrow(/step limit/);
    expect(await py.run("price(), input()")).toEqual(["old", "b"]);
  });

  test("runs code that the JIT had compiled, and compiles it again", async () => {
    using py = await createPython({ jit: "eager" });
    const total = await py.run(`
      def double(x): return 2 * x
      def evens():
          n = 0
          while True:
              for _ in range(3): n += 1
              yield double(n)
      def total(n): return sum(double(i) for i in range(n)) + [next(source) for _ in range(n)].count(-1)
      source = evens()
      total(2000)`);
    for (const jit of [false, "eager"]) {
      using other = await copy(py, { jit });
      expect([await other.call("total", 2000), await other.run("next(source)")]).toEqual([total, 24006]);
    }
    expect(await py.call("total", 2000)).toBe(total);
  });

  test("draws its own random numbers, unless the script seeded them", async () => {
    using py = await createPython();
    const draw = async () => (await copy(py)).run("random.random()");
    await py.run("import random");
    expect(await draw()).not.toBe(await draw());
    await py.run("random.seed(1)");
    expect(await draw()).toBe(0.13436424411240122);
  });

  test("keeps a hash that has had some of its input", async () => {
    using py = await createPython();
    await py.run("import hashlib\nhasher = hashlib.md5(b'a' * 500_000)");
    using other = await copy(py);
    expect(await other.run("hasher.update(b'a' * 500_000)\nhasher.hexdigest()[:8]")).toBe("7707d6ae");
  });

  test("keeps the tasks of top-level await", async () => {
    using py = await createPython();
    await py.run(
      "import asyncio\nqueue = asyncio.Queue()\ntask = asyncio.create_task(queue.get())\nawait asyncio.sleep(0)",
    );
    using other = await copy(py);
    expect(await other.run("queue.put_nowait(3)\nawait task")).toBe(3);
  });

  test.each([
    ["import os; x = [open(end, 'rb') for end in os.pipe()]", /pipe/],
    ["import os; x = open('/tmp/a', 'w'); os.remove('/tmp/a')", /"\/tmp\/a" is open/],
  ])("is refused clearly after %j", async (code, reason) => {
    using py = await createPython();
    await py.run(code);
    await expect(async () => copy(py)).rejects.toThrow(reason);
    await py.run("cycle = [x]; cycle.append(cycle); del x, cycle");
    expect(await (await copy(py)).run("1")).toBe(1);
  });

  test("sees nothing of one that was disposed of", async () => {
    using py = await createPython();
    await py.run("seen = []");
    for (let round = 0; round < 3; round++) {
      using other = await copy(py);
      expect(await other.run("seen.append(1)\nlen(seen)")).toBe(1);
    }
  });

  test("is refused during a call", async () => {
    using py = await createPython();
    const running = py.run("import time; time.sleep(0.01)");
    await expect(async () => copy(py)).rejects.toThrow(/call is under way/);
    await running;
  });
});

test("a snapshot keeps bz2's streams", async () => {
  using py = await createPython();
  await py.run("import bz2\nb = bz2.BZ2Compressor()\nb.compress(b'b')");
  using restored = await createPython({ snapshot: py.snapshot() });
  expect(await restored.run("bz2.decompress(b.flush()).decode()")).toBe("b");
});

test("a fork keeps zlib's streams and functions that were passed as values, and a snapshot says that it cannot", async () => {
  using py = await createPython({ modules: { host: { one: () => 1 } } });
  await py.run("import host, zlib\nz = zlib.compressobj()\nstart = z.compress(b'a')", { inputs: { two: () => 2 } });
  expect(() => py.snapshot()).toThrow(/zlib/);
  const finish = "zlib.decompress(start + z.flush()).decode(), host.one(), two()";
  for (const each of [py.fork(), py]) expect(await each.run(finish)).toEqual(["a", 1, 2]);
  await py.run("del z");
  await expect((await createPython({ snapshot: py.snapshot() })).run("two()")).rejects.toThrow(
    /not part of a snapshot/,
  );
});

test("a snapshot opens in another process, and not in another build", async () => {
  using py = await createPython();
  await py.run("import json\nx = {'a': 1}");
  const snapshot = py.snapshot();
  const restore = `const snapshot = (await import("node:fs")).readFileSync(0);
    console.log(await (await createPython({ snapshot })).run("json.dumps(x)"));`;
  expect(inNewProcess(restore, snapshot)).toBe('{"a": 1}\n');
  const debug = await import("../../build/debug/index.mjs");
  await expect(debug.createPython({ snapshot })).rejects.toThrow(/another build, Krait \d\S+, and this is Krait \d/);
  await expect(createPython({ snapshot: snapshot.subarray(0, 80_000) })).rejects.toThrow(/damaged/);
  await expect(createPython({ snapshot: snapshot.with(99_999, snapshot[99_999] ^ 1) })).rejects.toThrow(/damaged/);
  await expect(createPython({ snapshot: snapshot.with(59, 1) })).rejects.toThrow(/damaged/);
  const zeros = Buffer.from(snapshot).indexOf(Buffer.alloc(512), 999);
  const longer = new Uint8Array(Buffer.concat([snapshot.subarray(0, zeros + 256), snapshot.subarray(zeros)]));
  await expect(createPython({ snapshot: longer })).rejects.toThrow(/damaged/);
  await expect(createPython({ snapshot: new Uint8Array(3) })).rejects.toThrow(/not a Krait snapshot/);
});

test("what is disposed of or dropped gives its memory back", () => {
  const output = inNewProcess(`
    const megabytes = async () => {
      for (let round = 0; round < 4; round++) await new Promise((resolve) => setTimeout(resolve, 20, gc()));
      return process.memoryUsage.rss() >> 20;
    };
    const fill = "b'x' * (100 << 20)";
    const py = await createPython({ limits: { maxMemoryBytes: 150 << 20 } });
    const before = await megabytes();
    await py.run("iter(" + fill + ")");
    await megabytes();
    // This passes the limit unless the collector has released that handle.
    const kept = await py.run("iter(" + fill + ")");
    py.dispose();
    await (async () => void (await (await createPython()).run("x = " + fill)))();
    // The engine gives memory back on another thread, in its own time.
    for (let tries = 0; tries < 200 && (await megabytes()) - before >= 50; tries++);
    console.log((await megabytes()) - before < 50, kept.type, typeof py);`);
  expect(output).toBe("true bytes_iterator object\n");
});

test("many runs fit in a small heap", async () => {
  using py = await createPython({ limits: { maxMemoryBytes: 6 << 20 } });
  const inputs = { later: async () => 1 };
  for (let index = 0; index < 1000; index++) {
    const code = `def f${index % 9}(): return ${index} # ${"x".repeat(4000)}\nlater()`;
    await py.run(code, { filename: `${index}.py`, inputs });
  }
  expect(py.callSync("f0")).toBe(999);
});

test("runs go on working once the JIT has compiled what serves them", async () => {
  using py = await createPython({ modules: { host: { later: async () => 1 } } });
  await py.run("import host");
  for (let index = 0; index < 6000; index++)
    expect(await py.run(`def f(): return [${index}] * 10\nhost.later()\nf()[0]`)).toBe(index);
});

test("a snapshot that has been padded with zeros is refused", async () => {
  using py = await createPython();
  const snapshot = Buffer.concat([py.snapshot(), new Uint8Array(32)]);
  await expect(createPython({ snapshot })).rejects.toThrow("this snapshot is damaged");
});

test("a heap that was once large gives a small snapshot, which can still run out of memory", async () => {
  const py = await createPython({ limits: { maxMemoryBytes: 600 << 20 } });
  const plain = py.snapshot().length;
  await py.run("held = [b'x' * 2**20 for _ in range(200)]\ndel held\nlen(b'y' * 300 * 2**20)");
  const snapshot = py.snapshot();
  expect(snapshot.length).toBeLessThan(plain + (2 << 20));
  const copy = await createPython({ snapshot, limits: { maxMemoryBytes: 20 << 20 } });
  await expect(copy.run("list(iter(list, None))")).rejects.toMatchObject({ kind: "memory" });
  expect(await copy.run("sum(range(10))")).toBe(45);
});
