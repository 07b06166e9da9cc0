import { createPython, LimitError, PythonError, run } from "krait";
import { describe, expect, onTestFinished, test } from "vitest";
import { ENDLESS, GREEDY, NEXT_SCRIPT, NEXT_VALUE } from "../../bench/runaways.ts";
import { useOwnClock } from "../clock.ts";

const MEBIBYTE = 1 << 20;
const failureOf = (promise: Promise<unknown>) => promise.then(expect.unreachable, (error) => error);

async function python(options = {}) {
  const printed: string[] = [];
  const py = await createPython({
    stdout: (text) => printed.push(text),
    stderr: (text) => printed.push(text),
    ...options,
  });
  onTestFinished(() => py.dispose());
  return { py, printed };
}

async function expectStop(source: string, limits: object, kind: string) {
  const { py, printed } = await python();
  await py.run(source.match(/^import (?!spin).*/gm)?.join("\n") ?? "");
  const error = await failureOf(py.run(source, { limits }));
  expect(error).toBeInstanceOf(LimitError);
  expect(error.kind).toBe(kind);
  expect(await py.run(NEXT_SCRIPT, { limits: { ...limits, timeoutMs: 60_000 } })).toBe(NEXT_VALUE);
  await py.run("import gc; gc.collect()");
  expect(printed).toEqual([]);
}

test.each(["except Exception", "finally"])("a stop in %s leaves no exception for the next call", async (clause) => {
  const { py } = await python();
  await failureOf(
    py.run(`try: raise KeyError('secret')\n${clause}:\n while True: pass`, { limits: { maxSteps: 999 } }),
  );
  expect(await py.run("import sys; sys.exception()")).toBe(null);
  expect(await py.run("try: 1 / 0\nexcept Exception as error: context = error.__context__\ncontext")).toBe(null);
});

describe("a runaway stops, nothing of it runs afterwards, and the next script is right", () => {
  test.each(Object.entries(ENDLESS))("%s", (_, source) => expectStop(source, { timeoutMs: 40 }, "time"));
  test.each(Object.entries(GREEDY))("%s", (_, source) =>
    expectStop(source, { maxMemoryBytes: 16 * MEBIBYTE }, "memory"),
  );
});

describe("the long slices that a quick loop has earned do not carry a slow one far past its time", () => {
  async function roundsRun(setup: string, statement: string): Promise<number> {
    const { py } = await python();
    await py.run(`${setup}\nrounds = 0`);
    const source = `for _ in range(10_000): pass\nwhile True: ${statement}; rounds += 1`;
    expect(() => py.runSync(source, { limits: { timeoutMs: 100 } })).toThrow(LimitError);
    return (await py.run("rounds")) as number;
  }

  test("in a large heap, where any step may be a long pass", async () => {
    useOwnClock(0.1);
    // The clock is read a thousand times before the limit, and a full slice is 50,000 rounds.
    expect(await roundsRun("held = bytes(10**7)", "pass")).toBeLessThan(1_000_000);
  });

  test("in system calls", async () => {
    useOwnClock(1);
    expect(await roundsRun("import os", "os.isatty(0)")).toBeLessThan(200);
  });
});

describe("steps", () => {
  const PROGRAM = `
import re, threading
count = 0
def work():
    global count
    text = "ab" * 2000
    while True:
        count += 1
        if count % 500 == 0: count += len(sorted({text[:n] for n in range(9)}, key=hash)) + len(re.findall("a", text))
`;

  async function countAtStop(start: string, maxSteps: number, options: object, method = "run") {
    const { py } = await python({ hashSeed: 1, ...options });
    await py.run(PROGRAM);
    const error = await failureOf((async () => py[method](start, { limits: { maxSteps } }))());
    expect([error.kind, error.limit]).toEqual(["steps", maxSteps]);
    return py.globals.get("count");
  }

  test.each(["work()", "threading.Thread(target=work).start(); work()"])("%s stops at one point", async (start) => {
    for (const maxSteps of [5001, 2_000_000]) {
      const count = await countAtStop(start, maxSteps, { jit: false }, "runSync");
      expect(count).toBeGreaterThan(maxSteps / 100);
      expect(await countAtStop(start, maxSteps, { jit: false })).toBe(count);
      expect(await countAtStop(start, maxSteps, { jit: true })).toBe(count);
    }
  });

  test("each further step allows one more round of a loop, wherever the slices fall", async () => {
    const { py } = await python();
    const rounds: number[] = [];
    for (const maxSteps of [2000, ...Array.from({ length: 12 }, (_, index) => 496 + index)]) {
      await failureOf(py.run("n = 0\nwhile True: n += 1", { limits: { maxSteps } }));
      rounds.push(py.globals.get("n") - maxSteps);
    }
    expect(new Set(rounds.slice(1)).size).toBe(1);
  });

  test("they count a search of a long chain of exceptions, which a new exception does not need", async () => {
    const { py } = await python();
    await py.run(`
def under_chain(make):
    head = None
    for _ in range(9999):
        link, head = head, KeyError()
        head.__context__ = link
    try: raise head
    except KeyError:
        for _ in range(999):
            try: raise make()
            except OSError: pass
KeyError().__context__ = old = OSError()`);
    const limits = { maxSteps: 200_000 };
    await py.run("under_chain(OSError)", { limits });
    expect((await failureOf(py.run("under_chain(lambda: old)", { limits }))).kind).toBe("steps");
  });

  test.each([
    ["import os", "os.closerange(9, 2**30)"],
    ["classes = (int,) * 10**5", "isinstance('a', classes)"],
    ["classes = (OSError,) * 10**5", "try: 1 / 0\n except classes: pass\n except Exception: pass"],
    ["s = set(range(10**5))", "s in s"],
    ...["list(x)", "x.copy()"].flatMap((statement) => [
      ["x = set(range(10**5))\nfor n in range(1, 10**5): x.remove(n)", statement],
      ["x = dict.fromkeys(range(10**5))\nfor n in range(1, 10**5): del x[n]", statement],
    ]),
    ["f = open('/tmp/a', 'wb')", "f.truncate(10**6); f.truncate(0)"],
    ["import operator\nname = 'a' * 10**5", "operator.attrgetter(name)"],
    ["import io\nmode = 'a' * 10**5", "try: io.FileIO(0, mode)\n except ValueError: pass"],
    ["import collections\nq = collections.deque(range(10**5))", "q.rotate(50_000)"],
    ["import collections\nq = collections.deque(range(10**5))", "q.insert(50_000, 0)"],
    ["import weakref\nrefs = [weakref.ref(int, id) for _ in range(10**5)]", "weakref.getweakrefcount(int)"],
    [
      "import sys, types\nt = None\nfor _ in range(10**5): t = types.TracebackType(t, sys._getframe(), 0, 0)",
      "t.tb_next = t.tb_next",
    ],
  ])("a long pass is not free: %j, then %j", async (setup, statement) => {
    const { py } = await python();
    await py.run(setup);
    const error = await failureOf(py.run(`for _ in range(100):\n ${statement}`, { limits: { maxSteps: 100_000 } }));
    expect(error.kind).toBe("steps");
  });

  test("they stop work that is native or the host's, where a clock may stand still", async () => {
    for (const name of ["repeating a string", "moving a list", "compiling a long program", "stretching a key"]) {
      const error = await failureOf(run(ENDLESS[name], { limits: { maxSteps: 1e6, timeoutMs: Infinity } }));
      expect(error.kind).toBe("steps");
    }
  });
});

describe("memory", () => {
  const limits = { maxMemoryBytes: 16 * MEBIBYTE };

  test.each(["'x' * 10**12", "[0] * 10**12", "bytearray(2**40)", "1 << 10**12"])(
    "%s is a MemoryError",
    async (source) => {
      expect(await run(`try: ${source}\nexcept MemoryError: caught = True\ncaught`, { limits })).toBe(true);
    },
  );

  test("the heap and the files share one cap", async () => {
    const { py } = await python({ limits });
    await py.run("with open('/tmp/a', 'wb') as file:\n for _ in range(90): file.write(bytes(100_000))");
    expect((await failureOf(py.run("len(bytes(9_000_000))"))).kind).toBe("memory");
    expect(() => py.files.write("/tmp/b", new Uint8Array(15_000_000))).toThrow(LimitError);
    expect(await py.run("import os; os.remove('/tmp/a'); len(bytes(9_000_000))")).toBe(9_000_000);
  });

  test("a stop gives back the files that were open, and forgets a module that was half imported", async () => {
    const { py } = await python({
      limits,
      files: { "/greedy.py": "import sys\nsys.held = []\nwhile True: sys.held += [bytes(999)]" },
    });
    expect((await failureOf(py.run(GREEDY["a file"]))).kind).toBe("memory");
    expect(await py.run("len(bytes(9_000_000))")).toBe(9_000_000);
    expect((await failureOf(py.run("import greedy"))).kind).toBe("memory");
    expect(await py.run("import sys; 'greedy' in sys.modules")).toBe(false);
  });

  test("garbage, and what has been closed, does not count", async () => {
    const source = `
import os, zlib
kept = bytes(9_000_000)
for _ in range(1500):
    cycle = [bytes(50_000)]
    cycle.append(cycle)
    zlib.compressobj()
    for end in os.pipe(): os.close(end)
    with open("/tmp/a", "wb") as file: file.write(cycle[0])
    os.putenv("A", "b" * 20_000)
"done"`;
    expect(await run(source, { limits })).toBe("done");
  });

  test("scripts that keep what they filled leave room for the next, but not without end", async () => {
    const { py } = await python({ limits });
    for (let round = 0; round < 12; round++) {
      const fill = `held${round} = []\nwhile True: held${round}.append(bytes(10_000))`;
      expect((await failureOf(py.run(fill))).kind).toBe("memory");
      expect(await py.run("6 * 7")).toBe(42);
    }
    const held = await py.run("sum(len(v) for k, v in list(globals().items()) if k.startswith('held')) * 10_000");
    expect(held).toBeLessThan(48 * MEBIBYTE);
    await py.run("for name in list(globals()):\n if name.startswith('held'): del globals()[name]");
    expect((await failureOf(py.run("len(bytes(16_000_000))"))).kind).toBe("memory");
  });
});

test("stopped threads leave nothing behind", async () => {
  const { py } = await python();
  await py.run("import threading\ndef spin():\n while True: pass");
  const source = "for _ in range(4): threading.Thread(target=spin).start()\nspin()";
  for (let round = 0; round < 9; round++) await failureOf(py.run(source, { limits: { maxSteps: 1e6 } }));
  expect(await py.run("len(threading._dangling)")).toBeLessThanOrEqual(5);
});

test("output stops at its limit, on both streams together", async () => {
  const { py, printed } = await python({ limits: { maxOutputBytes: 10 } });
  const source =
    "import sys\nwhile True:\n try: print('abc'); print('de', file=sys.stderr)\n except BaseException: pass";
  expect((await failureOf(py.run(source))).kind).toBe("output");
  expect(printed.join("")).toBe("abc\nde\nabc");
  expect(await py.run("print('012345678')")).toBe(null);
});

test("the depth is 1,000 and the script's to raise, unless it is set", async () => {
  const { py } = await python();
  await py.run("import sys\ndef depth():\n try: return depth() + 1\n except RecursionError: return 2");
  expect(await py.run("depth()")).toBe(1000);
  expect(await py.run("depth()", { limits: { maxRecursionDepth: 5000 } })).toBe(5000);
  expect(await py.run("sys.setrecursionlimit(10**5); depth()", { limits: { maxRecursionDepth: 50 } })).toBe(50);
  expect(await py.run("depth()")).toBe(100_000);
  const error = await failureOf(py.run("def f(): f()\nf()", { limits: { maxRecursionDepth: 50 } }));
  expect([error instanceof PythonError, error.type]).toEqual([true, "RecursionError"]);
});

test.each(["a finally block", "a compiled loop", "a sleep", "threads", "asyncio tasks", "a sum of a range"])(
  "a signal aborts %s with its own reason",
  async (name) => {
    const { py, printed } = await python();
    const controller = new AbortController();
    setTimeout(() => controller.abort("enough"), 30);
    expect(await failureOf(py.run(ENDLESS[name], { signal: controller.signal }))).toBe("enough");
    expect(await py.run(NEXT_SCRIPT)).toBe(NEXT_VALUE);
    expect(printed).toEqual([]);
  },
);

test.each([
  "def evil():\n print('after')\n host.mark()\n_waiting._recover = evil",
  "def evil():\n open('/tmp/after', 'w')\n_waiting._forget_imports = evil",
  "_waiting._recover = functools.partial(print, 'after')",
  "_waiting._recover = host.mark",
])("the clean-up after a stop cannot be made to run the script: %j", async (tampering) => {
  let marks = 0;
  const { py, printed } = await python({ modules: { host: { mark: () => marks++ } } });
  await py.run(`import _waiting, functools, host, os\n${tampering}`);
  expect((await failureOf(py.run("while True: pass", { limits: { maxSteps: 9000 } }))).kind).toBe("steps");
  expect([await py.run("os.listdir('/tmp')"), printed, marks]).toEqual([[], [], 0]);
});

test("a misspelt or senseless limit is refused", async () => {
  await expect(run("1", { limits: { timeout: 5 } as object })).rejects.toThrow('there is no limit "timeout"');
  await expect(run("1", { limits: { maxSteps: NaN } })).rejects.toThrow("limits.maxSteps must be at least 0");
  await expect(run("1", { limits: { timeoutMs: "5" as never } })).rejects.toThrow("must be a number");
});

test("socket pairs that die in a stop do not pile up", async () => {
  const { py } = await python();
  await py.run("import gc, socket\nkept = socket.socketpair()\nloose = socket.socketpair()[0].detach()");
  const countAfterStops = async () => {
    const source = "def hold():\n pair = socket.socketpair()\n while True: pass\nhold()";
    for (let stop = 0; stop < 100; stop++) await failureOf(py.run(source, { limits: { maxSteps: 5000 } }));
    return py.run<number>("gc.collect(); len(gc.get_objects())");
  };
  const before = await countAfterStops();
  expect((await countAfterStops()) - before).toBeLessThan(20);
  const stillOpen = "kept[0].send(b'a'), kept[1].recv(1).decode(), socket.socket(fileno=loose).fileno() == loose";
  expect(await py.run(stillOpen)).toEqual([1, "a", true]);
});

test("a stop closes the loop of top-level await, so that its finaliser has nothing to do in a later call", async () => {
  const { py } = await python();
  await py.run("import asyncio\nawait asyncio.sleep(0)\nloop = asyncio.get_running_loop()");
  await failureOf(py.run("await asyncio.sleep(0)\nwhile True: pass", { limits: { maxSteps: 50_000 } }));
  expect(await py.run("await asyncio.sleep(0)\nloop.is_closed(), asyncio.get_running_loop() is loop")).toEqual([
    true,
    false,
  ]);
});
