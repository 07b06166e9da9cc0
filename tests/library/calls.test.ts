import { createPython, currentCall, LimitError, PythonError, run } from "krait";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { useOwnClock } from "../clock.ts";

const failureOf = (promise: Promise<unknown>) => promise.then(expect.unreachable, (error) => error);
const slow = (value) => delay(5, value);

describe("running", () => {
  test("run gives the last expression, from a fresh interpreter", async () => {
    expect(await run("y = x * 2\ny", { inputs: { x: 21 } })).toBe(42);
    expect(await run("'y' in globals()")).toBe(false);
    expect(await Promise.all(["", "x = 1", "'text'", "if 1: 2"].map((code) => run(code)))).toEqual([
      null,
      null,
      "text",
      null,
    ]);
    expect(await run("\ufeffx = 1\r\nx\r\n")).toBe(1);
    expect(await run("\n    # note\n    def f():\n        return 3\n\n    f()\n  ")).toBe(3);
    expect((await run("lambda x: x + 1"))(1)).toBe(2);
  });

  test("call passes values, keywords and options", async () => {
    using py = await createPython();
    await py.run("def f(a, b=0): print(a); return [a, b]\nasync def g(a): return a + extra");
    const lines = [];
    const stdout = (line) => lines.push(line);
    expect(await py.call({ name: "f", args: ["1 + 1"], kwargs: { b: 2 }, stdout })).toEqual(["1 + 1", 2]);
    expect(py.callSync({ name: "f", args: [3], stdout })).toEqual([3, 0]);
    expect(lines).toEqual(["1 + 1\n", "3\n"]);
    expect(await py.call({ name: "g", args: [1], inputs: { extra: 2 } })).toBe(3);
    expect([py.callSync("g", 2), py.callSync("abs", -1), py.callSync("str.upper", "a")]).toEqual([4, 1, "A"]);
    expect(await failureOf(py.call("print('no')"))).toMatchObject({ type: "NameError" });
  });

  test("a call finds what its name means now", async () => {
    using py = await createPython();
    for (const value of [1, "two", 3.5, null, [5]]) {
      py.runSync("def f(): return value\ndef g(): return 'g'", { inputs: { value } });
      expect([py.callSync("f"), py.callSync("f"), py.callSync("g"), await py.call("f")]).toEqual([
        value,
        value,
        "g",
        value,
      ]);
    }
  });

  test("globals and files", async () => {
    using py = await createPython({ files: { "/data/in é.csv": "a,b\n", "helper.py": Buffer.from("n = 4") } });
    py.globals.set("x", [1]);
    expect(await py.run("import helper\ny = x + [helper.n]\nopen('/data/in é.csv').read()")).toBe("a,b\n");
    expect([py.globals.get("y"), py.globals.get("z")]).toEqual([[1, 4], undefined]);
    py.files.write("/more/new.txt", "é");
    await py.run("open('/tmp/out', 'wb').write(open('/more/new.txt', 'rb').read())");
    expect(py.files.read("/tmp/out")).toEqual(Uint8Array.of(0xc3, 0xa9));
    expect(() => py.files.read("/missing")).toThrow(/ENOENT.*missing/);
  });

  test("a script sees only what it was given", async () => {
    const look = "import os, sys\ndict(os.environ), sys.argv, sorted(os.listdir('/')), sys.stdin.read()";
    expect(await run(look)).toEqual([{}, [""], ["dev", "tmp"], ""]);
    expect((await run(look, { env: { A: "é" }, argv: ["a", "b"] })).slice(0, 2)).toEqual([{ A: "é" }, ["a", "b"]]);
    await run("import builtins, os; builtins.left = 1; os.environ['B'] = '1'; open('/tmp/left', 'w').close()");
    expect(await run("import builtins, os; hasattr(builtins, 'left'), os.getenv('B'), os.listdir('/tmp')")).toEqual([
      false,
      null,
      [],
    ]);
  });

  test("mounts are read-only unless asked", async () => {
    const host = mkdtempSync(join(tmpdir(), "krait-"));
    onTestFinished(() => rmSync(host, { recursive: true }));
    writeFileSync(join(host, "a"), "text");
    const copy = "with open('/in/b', 'w') as file: file.write(open('/in/a').read())";
    expect(await failureOf(run(copy, { mounts: [{ host, guest: "/in" }] }))).toMatchObject({ type: "OSError" });
    await run(copy, { mounts: [{ host, guest: "/in", writable: true }] });
    expect(readFileSync(join(host, "b"), "utf8")).toBe("text");
  });

  test("hashSeed, jit and wasmModule", async () => {
    expect(await run("hash('a')", { hashSeed: 0 })).toBe(4644417185603328019n);
    expect(await run("hash('a')")).not.toBe(await run("hash('a')"));
    const sum = "def f(n):\n  t = 0\n  for i in range(n): t += i\n  return t\nf(10**6)";
    for (const jit of [true, false, "eager"]) expect(await run(sum, { jit })).toBe(499999500000);
    const wasmModule = new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("krait/core.wasm")));
    expect(await run("1 + 1", { wasmModule })).toBe(2);
  });

  test("a bad option is refused by name", async () => {
    await expect(createPython({ timeoutMs: 1 })).rejects.toThrow(/no option "timeoutMs"/);
    await expect(run("1", { limits: { timeout: 1 } })).rejects.toThrow(/no limit "timeout"/);
    await expect(run("1", { stdout: "x" })).rejects.toThrow(/stdout must be a function/);
    await expect(run(1)).rejects.toThrow(/must be a string/);
    await expect(run("1", { modules: { "a b": {} } })).rejects.toThrow(/name of a module/);
  });

  test("overlapping calls queue, and one that is aborted leaves the queue", async () => {
    using py = await createPython({ modules: { host: { slow } } });
    const list = [1];
    const controller = new AbortController();
    const first = py.run("import host\nlog = []\nhost.slow(0)\nlog.append(0)");
    const second = py.call("log.append", list);
    const aborted = py.run("log.append('no')", { signal: controller.signal });
    const failing = failureOf(py.run("1 / 0"));
    const last = py.run("log");
    list.push(2);
    controller.abort("why");
    await expect(aborted).rejects.toBe("why");
    expect(() => py.runSync("1")).toThrow(/busy/);
    expect(py.globals.get("log")).toEqual([]);
    await Promise.all([first, second, failing]);
    expect(await last).toEqual([0, [1]]);
  });

  test("dispose stops what is running and what is queued", async () => {
    const py = await createPython();
    const failures = [py.run("while True: pass"), py.run("1")].map(failureOf);
    py.dispose();
    for (const error of await Promise.all(failures)) expect(error.message).toMatch(/disposed/);
    for (const use of [() => py.runSync("1"), () => py.callSync("f"), () => py.files.read("/a"), () => py.fork()])
      expect(use).toThrow(/disposed/);
    py.dispose();
    const inner = await createPython({ modules: { host: { end: () => inner.dispose() } } });
    await expect(inner.run("import host\nhost.end()\nwhile True: pass")).rejects.toThrow(/disposed/);
  });
});

describe("errors", () => {
  test("say what and where", async () => {
    using py = await createPython();
    await py.run("import json\ndef f(text):\n    return 'é', json.loads(text)", { filename: "app.py" });
    const error = await failureOf(py.run("\nf('{')", { filename: "app.py" }));
    expect(error).toBeInstanceOf(PythonError);
    expect(error).toMatchObject({
      name: "PythonError",
      type: "JSONDecodeError",
      filename: "app.py",
      line: 3,
      column: 17,
    });
    expect(error.message).toMatch(/^Expecting property name/);
    expect(error.frames[0]).toEqual({ filename: "app.py", line: 2, column: 1, name: "<module>", source: "f('{')" });
    expect(error.traceback).toContain(`  File "app.py", line 3, in f\n    return 'é', json.loads(text)\n`);
    expect((await failureOf(py.run("jsonn"))).traceback).toMatch(/Did you mean: 'json'\?\n$/);
    expect(await py.run("import traceback\ntry: 1 / 0\nexcept Exception: t = traceback.format_exc()\nt")).toContain(
      "try: 1 / 0",
    );
  });

  test("syntax errors, exits and causes", async () => {
    using py = await createPython({ stdin: "line" });
    const failure = (code) => failureOf(py.run(code));
    expect(await failure("x = 1\ny = = 2")).toMatchObject({
      type: "SyntaxError",
      message: "invalid syntax",
      line: 2,
      column: 5,
    });
    for (const [code, exitCode] of [
      ["exit()", 0],
      ["import sys; sys.exit(3)", 3],
      ["exit('no')", 1],
      ["import os; os._exit(4)", 4],
    ])
      expect(await failure(code)).toMatchObject({ type: "SystemExit", exitCode });
    expect(await py.run("input()")).toBe("line");
    expect((await failure("raise ValueError('a') from KeyError('b')")).cause).toMatchObject({ type: "KeyError" });
    expect((await failure("class E(Exception):\n  __str__ = None\nraise E")).type).toBe("E");
    expect((await failure("def f(): f()\nf()")).type).toBe("RecursionError");
    expect((await failure("'x' * 10**12")).type).toBe("MemoryError");
  });

  test("are described even if the script has forbidden imports", async () => {
    const error = await failureOf(run("import builtins\nbuiltins.__import__ = None\nint('x')"));
    expect(error).toMatchObject({ type: "ValueError", line: 3, traceback: expect.stringContaining("int('x')") });
  });

  test("a tight limit does not hide the script's own error", async () => {
    const error = await failureOf(run("x = 1\nx / 0", { limits: { maxSteps: 2000 } }));
    expect(error).toMatchObject({ type: "ZeroDivisionError", line: 2 });
    expect(error.traceback).toBe(
      `Traceback (most recent call last):\n  File "<python>", line 2, in <module>\n    x / 0\nZeroDivisionError: division by zero\n`,
    );
  });

  test("what JavaScript throws is a HostError with no stack, and comes back as the cause", async () => {
    const thrown = new RangeError("outer", { cause: new Error("inner") });
    const raise = (error) => {
      throw error ?? thrown;
    };
    using py = await createPython({ modules: { host: { raise_: raise, reject: async () => raise() } } });
    const caught =
      "import host, krait\ntry: host.reject()\nexcept krait.HostError as e: r = e.args, vars(e), str(e.__cause__)\nr";
    expect(await py.run(caught)).toEqual([["outer"], {}, "inner"]);
    const error = await failureOf(py.run("try: host.raise_()\nexcept Exception as e: raise ValueError from e"));
    expect(error.cause).toMatchObject({ type: "HostError", message: "outer" });
    expect(error.cause.cause).toBe(thrown);
    expect(error.traceback).not.toContain(".ts");
    expect(await failureOf(py.run("host.raise_('text')"))).toMatchObject({ message: "text", cause: "text" });
  });
});

describe("streams", () => {
  test("output comes by the line, and the rest at every wait, limit and return", async () => {
    const seen = [];
    const stdout = (text) => seen.push(text);
    using py = await createPython({
      stdout,
      stderr: (text) => seen.push(`!${text}`),
      modules: { host: { mark: async () => stdout("|") } },
    });
    await py.run(`
      import host, sys, time
      print(1, "é\\n2"); print("e", file=sys.stderr)
      print("a", end=""); host.mark(); print("b", end=""); time.sleep(0.005)
      for byte in "€".encode(): sys.stdout.buffer.write(bytes([byte]))`);
    await failureOf(py.run("print('c', end='')\nwhile True: pass", { limits: { maxSteps: 1000 } }));
    expect(seen).toEqual(["1 é\n", "2\n", "!e\n", "a", "|", "b", "€", "c"]);
  });

  test("stdin is a string or a callback, which gets the prompt", async () => {
    const [prompts, seen, lines] = [[], [], ["Ada", "", "x\n", null]];
    const stdin = async (prompt) => (prompts.push(prompt), slow(lines.shift()));
    using py = await createPython({ stdin, stdout: (text) => seen.push(text) });
    expect(await py.run("print('hi', end=''); input('Name? '), input()")).toEqual(["Ada", ""]);
    expect(await py.run("input('> ')", { stdin: "one\ntwo\n" })).toBe("one");
    expect(await py.run("import sys; sys.stdin.read()")).toBe("x\n");
    expect([prompts, seen]).toEqual([
      ["Name? ", "", "", ""],
      ["hi", "> "],
    ]);
    expect(() => py.runSync("input()")).toThrow(/cannot wait/);
    expect((await failureOf(py.run("input()", { stdin: null }))).type).toBe("EOFError");
    expect(py.runSync("input()", { stdin: () => "now" })).toBe("now");
  });

  test("the interpreter's input keeps its place while a call has its own", async () => {
    using py = await createPython({ stdin: "a\nb\n" });
    py.runSync("def read(): return input()");
    expect([py.callSync("read"), py.runSync("input()", { stdin: "x\ny" }), py.callSync("read")]).toEqual([
      "a",
      "x",
      "b",
    ]);
  });

  test("a callback that throws fails the call", async () => {
    const error = new Error("closed");
    const stdout = () => {
      throw error;
    };
    await expect(run("try: print(1)\nexcept BaseException: pass", { stdout })).rejects.toBe(error);
    await expect(run("input()", { stdin: () => Promise.reject(error) })).rejects.toBe(error);
  });
});

describe("host functions", () => {
  test("modules have values, packages and their own this", async () => {
    const shop = {
      rate: 2,
      db: { get: () => 1 },
      double(x) {
        return x * this.rate;
      },
    };
    expect(await run("from my.shop import *\nrate, db['get'](), double(4)", { modules: { "my.shop": shop } })).toEqual([
      2, 1, 8,
    ]);
  });

  test.each([
    "sorted([2, 1], key=slow)[0]",
    "sum(map(slow, [1]))",
    "sum(slow(x) for x in [1])",
    "int(''.join(slow(x) for x in '1'))",
    "class A:\n  p = property(lambda self: slow(1))\nA().p",
    "import waiter\nwaiter.value",
  ])("a promise looks synchronous in %j", async (code) => {
    const files = { "/waiter.py": "import host\nvalue = host.slow(1)" };
    expect(await run(code, { inputs: { slow }, modules: { host: { slow } }, files })).toBe(1);
  });

  test("a synchronous call cannot wait for one", async () => {
    using py = await createPython({ modules: { host: { slow, reject: () => Promise.reject(new Error("unseen")) } } });
    for (const code of ["host.slow(1)", "await host.slow(1)", "host.reject()"])
      expect(() => py.runSync(`import host\n${code}`)).toThrow(/synchronous call cannot wait/);
    expect(py.runSync("import time; time.sleep(0.002); 1")).toBe(1);
  });

  test.each([
    "async def one(i): return await meet(i)\nr = await asyncio.gather(*map(one, range(3)))",
    "r = await asyncio.gather(meet(0), meet(1), meet(abs(same(2))), return_exceptions=same(False))",
    "r = await asyncio.gather(*[meet(i) for i in range(3)])",
    "r = await asyncio.gather(*(meet(i) for i in range(3)))",
    "async with asyncio.TaskGroup() as g: ts = [g.create_task(meet(i)) for i in range(3)]\nr = [t.result() for t in ts]",
  ])("calls that are awaited overlap, in %j", async (code) => {
    // No call returns until all three have been made.
    let waiting = [];
    const meet = (value) =>
      new Promise((resolve) => {
        if (waiting.push(() => resolve(value)) < 3) return;
        waiting.forEach((release) => release());
        waiting = [];
      });
    const body = `${code}\nreturn r`.replace(/^/gm, "  ");
    const program = `import asyncio\nasync def main():\n${body}\nawait main()`;
    expect(await run(program, { inputs: { meet, same: (value) => value } })).toEqual([0, 1, 2]);
  });

  test("compiled code tells a call that is awaited from one that is not", async () => {
    const code = `
      async def main():
          total = 0
          for i in range(300): total += await same(i) + same(1)
          return total
      try: main().send(None)
      except StopIteration as end: total = end.value
      total`;
    expect(await run(code, { inputs: { same: (value) => value }, jit: "eager" })).toBe(45150);
  });

  test("an awaited call can time out, fail, or be ready at once", async () => {
    const inputs = { never: () => new Promise(() => {}), now: () => 1, fail: () => JSON.parse("{") };
    const code = `
      import asyncio
      results = await asyncio.gather(asyncio.wait_for(never(), 0.01), now(), fail(), return_exceptions=True)
      [type(each).__name__ for each in results]`;
    expect(await run(code, { inputs })).toEqual(["TimeoutError", "int", "HostError"]);
  });

  test.each([
    ["a function", (down, n) => down(n) + 1],
    ["callSync", (_, n) => currentCall().callSync("down", n) + 1],
    ["an awaited function", async (down, n) => (await down(n)) + 1],
    ["a function, later", async (down, n) => (await down(await Promise.resolve(n))) + 1],
    [
      "the context, later",
      async (_, n, call = currentCall()) => (await call.call("down", await Promise.resolve(n))) + 1,
    ],
  ])("the two languages call each other in turn, by %s", async (_, bounce) => {
    expect(await run("def down(n): return bounce(down, n - 1) if n else 0\ndown(100)", { inputs: { bounce } })).toBe(
      100,
    );
  });

  test("endless mutual recursion is an error that the interpreter survives", async () => {
    using py = await createPython({ modules: { host: { apply: (callback) => callback() } } });
    expect(await failureOf(py.run("import host\ndef f(): host.apply(f)\nf()"))).toBeInstanceOf(PythonError);
    expect(await py.run("host.apply(lambda: 2)")).toBe(2);
  });

  test("callbacks can overlap, be coroutines, and wake the script", async () => {
    const host = {
      slow,
      both: (callback) => Promise.all([callback(1), callback(2)]),
      later: (callback) => void setTimeout(callback, 5, "news"),
    };
    using py = await createPython({ modules: { host } });
    expect(await py.run("import asyncio, host\nhost.both(lambda x: host.slow(x) * 2)")).toEqual([2, 4]);
    await py.run("async def triple(x): return await host.slow(x) * 3");
    expect([await py.run("host.both(triple)"), await py.run("await host.both(triple)")]).toEqual([
      [3, 6],
      [3, 6],
    ]);
    expect(await py.run("queue = asyncio.Queue()\nhost.later(queue.put_nowait)\nawait queue.get()")).toBe("news");
    expect(await py.globals.get("triple")(2)).toBe(6);
  });

  test("the interpreter's own methods nest inside a host function", async () => {
    using py = await createPython({
      modules: {
        host: { ask: () => py.run("x + 1"), forget: () => void py.run("import time; time.sleep(0.01); x = 5") },
      },
    });
    expect(await py.run("import host\nx = 1\nhost.ask()")).toBe(2);
    await py.run("host.forget()");
    expect(py.globals.get("x")).toBe(5);
    expect(currentCall).toThrow(/only in a host function/);
  });
});

describe("limits", () => {
  test.each([
    ["time", { timeoutMs: 30 }, "while True: pass"],
    ["time", { timeoutMs: 30 }, "import time; time.sleep(100)"],
    ["time", { timeoutMs: 30 }, "import _thread; lock = _thread.allocate_lock(); lock.acquire(); lock.acquire()"],
    ["time", { timeoutMs: 30 }, "while True: host.quick()"],
    ["time", { timeoutMs: 30 }, "host.swallow(spin)"],
    ["steps", { maxSteps: 10_000 }, "while True: host.swallow(lambda: 0)"],
    ["memory", { maxMemoryBytes: 16 << 20 }, "def f(x=None):\n  while True: x = [x]\nf()"],
    ["output", { maxOutputBytes: 1000 }, "while True: print('x')"],
  ])("%s: %o stops %j for good", async (kind, limits, code) => {
    const swallow = (callback) => {
      try {
        callback();
      } catch {
        return null;
      }
    };
    using py = await createPython({ stdout: () => {}, modules: { host: { quick: () => 0, swallow } } });
    py.runSync("import host\ndef spin():\n  while True: pass");
    const guarded = `try:\n${code.replace(/^/gm, "  ")}\nfinally: escaped = True`;
    for (const start of [() => py.run(guarded, { limits }), async () => py.runSync(guarded, { limits })]) {
      const error = await failureOf(start());
      expect(error).toBeInstanceOf(LimitError);
      expect(error.kind).toBe(kind);
      expect(await py.run("'escaped' in globals()")).toBe(false);
    }
  });

  test("they hold for a function that came out, and for a nested call that sleeps", async () => {
    using py = await createPython({ limits: { timeoutMs: 100, maxMemoryBytes: 16 << 20 } });
    const untimed = { limits: { timeoutMs: Infinity } };
    const grow = "def grow(n): return len([bytes(n) for _ in range(9)])";
    py.runSync(`import time\ndef spin():\n  while True: pass\n${grow}`, untimed);
    expect(py.globals.get("spin")).toThrow(LimitError);
    py.runSync("1", untimed);
    expect(() => py.callSync({ name: "grow", args: [4 << 20], ...untimed })).toThrow(
      expect.objectContaining({ kind: "memory" }),
    );
    let signal;
    const nest = () => (({ signal } = currentCall()), currentCall().run("time.sleep(100)"));
    expect((await failureOf(py.run("nest()", { inputs: { nest } }))).kind).toBe("time");
    expect(signal.reason).toBeInstanceOf(LimitError);
  });

  test.each(["while True: ignore(object())", "[set() for _ in range(150_000)]"])(
    "what %j would make the host hold counts as memory",
    async (code) => {
      using py = await createPython({ limits: { maxMemoryBytes: 20 << 20 } });
      const kept = [];
      const error = await failureOf(py.run(code, { inputs: { ignore: (handle) => void kept.push(handle) } }));
      expect([error.kind, kept.length < 50_000]).toEqual(["memory", true]);
      expect(await py.run("1")).toBe(1);
    },
  );

  test("waits for the host do not count", async () => {
    const pass = useOwnClock();
    const block = () => pass(300);
    const options = {
      inputs: { wait: () => delay(1).then(block), block },
      stdin: () => delay(1).then(() => (block(), "x")),
      limits: { timeoutMs: 250 },
    };
    expect(await run("wait(); block(); line = input()\nfor _ in range(9999): pass\nline", options)).toBe("x");
  });

  test("steps stop at the same point on every run", async () => {
    const reach = async () => {
      using py = await createPython({ hashSeed: 1 });
      await failureOf(py.run("n = 0\nwhile True: n += len({str(n), 'a'})", { limits: { maxSteps: 1_000_000 } }));
      return py.globals.get("n");
    };
    expect(await reach()).toBe(await reach());
  });

  test("depth is the script's to raise unless it is set", async () => {
    const code = "import sys; sys.setrecursionlimit(9000)\ndef f(n): return n and f(n - 1)\nf(5000)";
    expect(await run(code, { limits: { timeoutMs: Infinity } })).toBe(0);
    expect((await failureOf(run(code, { limits: { maxRecursionDepth: 100 } }))).type).toBe("RecursionError");
  });

  test.each(["while True: pass", "import time; time.sleep(100)", "never()", "while True: ready()", "input()"])(
    "the event loop stays live during %j, so a signal can stop it",
    async (code) => {
      const never = () => new Promise(() => {});
      using py = await createPython({ stdin: never });
      const signal = AbortSignal.timeout(30);
      expect(await failureOf(py.run(code, { signal, inputs: { never, ready: async () => 0 } }))).toBe(signal.reason);
      await expect(py.run("1", { signal })).rejects.toBe(signal.reason);
      expect(await py.run("1")).toBe(1);
    },
  );
});
