// Waiting, threads and asyncio, as the library's user meets them.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { useOwnClock } from "./clock.ts";
import type * as Krait from "../host/index.ts";
import { BUILDS, commandPath } from "./run-krait.ts";

const HELPERS = `
import bisect, functools, heapq, itertools, json, re, sys, time, host

class Item:
    def __init__(self, value): self.value = value
    def __lt__(self, other): return wait(self.value < other.value)
    def __eq__(self, other): return wait(self.value == other.value)
    def __add__(self, other): return wait(self.value + other)
    def __repr__(self): return wait(f"<{self.value}>")
    def __enter__(self): return wait(self.value)
    def __exit__(self, *details): wait(None)
    @property
    def twice(self): return wait(self.value * 2)

class Dying:
    def __del__(self): ended.append(wait(4))

ended = []
items = lambda *values: [Item(value) for value in values]
`;

/** Each calls `wait(value)`, which gives the value back. */
const PLACES: [place: string, source: string, expected: unknown][] = [
  ["a sort key", "sorted([3, 1, 2], key=wait)", [1, 2, 3]],
  ["map", "list(map(wait, 'ab'))", ["a", "b"]],
  ["a generator being summed", "sum(wait(n) for n in range(4))", 6],
  ["a generator being joined", "'-'.join(wait(c) for c in 'ab')", "a-b"],
  ["a property", "Item(4).twice", 8],
  ["a module being imported", "import slow\nslow.value", 5],
  ["a sort's comparisons", "[item.value for item in sorted(items(2, 3, 1))]", [1, 2, 3]],
  ["a sort of tuples", "[item.value for item, _ in sorted(zip(items(2, 1), 'ab'))]", [1, 2]],
  ["a heap", "heap = items(3, 1, 2)\nheapq.heapify(heap)\nheapq.heappop(heap).value", 1],
  [
    "bisect, min and in",
    "bisect.bisect(items(1, 3), Item(2)), min(items(2, 1)).value, Item(1) in items(1)",
    [1, 1, true],
  ],
  ["a container's repr", "repr({1: items(2)})", "{1: [<2>]}"],
  ["an operator and a with", "with Item(1) as one: total = Item(one) + 2\ntotal", 3],
  [
    "reduce, partial and cache",
    "functools.reduce(functools.cache(functools.partial(lambda a, b: wait(a + b))), [1, 2])",
    3,
  ],
  [
    "re.sub and json",
    "re.sub('a', lambda _: wait('b'), 'aa'), json.dumps(..., default=lambda _: wait(1))",
    ["bb", "1"],
  ],
  ["a class body and exec", "class Made: exec('value = wait(2)')\nMade.value", 2],
  ["a finaliser", "Dying()\nended", [4]],
  [
    "a thread",
    "from concurrent.futures import ThreadPoolExecutor\nlist(ThreadPoolExecutor(2).map(wait, [1, 2, 3]))",
    [1, 2, 3],
  ],
];

const WAITS = {
  "an async host function": "host.later()",
  "input()": "input()",
  "time.sleep": "time.sleep(0.002)",
};

describe.each(BUILDS)("the %s build", (build) => {
  const krait = createRequire(import.meta.url)(join(dirname(commandPath(build)), "index.js")) as typeof Krait;

  /** `host.later(value)` is async. `host.turns()` counts the turns of the event loop. */
  async function start(options: Krait.PythonOptions = {}) {
    const seen = { output: "", turns: 0 };
    let ticker = setImmediate(function tick() {
      seen.turns++;
      ticker = setImmediate(tick);
    });
    const arrivals: (() => void)[] = [];
    /** Gives the value back only once `count` calls are under way together. */
    const meet = (value: unknown, count: number) =>
      new Promise((resolve) => {
        if (arrivals.push(() => resolve(value)) === count) arrivals.splice(0).forEach((arrive) => arrive());
      });
    const later = (value?: unknown) => delay(1, value);
    const python = await krait.createPython({
      stdout: (text) => (seen.output += text),
      stderr: (text) => (seen.output += text),
      stdin: () => delay(1, "line"),
      modules: {
        host: {
          later,
          meet,
          never: () => new Promise(() => {}),
          turns: () => seen.turns,
          callBack: (callback: () => unknown) => later(0).then(() => callback()),
        },
      },
      ...options,
    });
    const run = python.run.bind(python);
    return { python, run, seen, [Symbol.dispose]: () => (clearImmediate(ticker), python.dispose()) };
  }

  test.each(Object.entries(WAITS))("%s leaves the event loop live wherever it waits", async (_, statement) => {
    using session = await start({ files: { "/slow.py": "import __main__\nvalue = __main__.wait(5)" } });
    // The shortest sleep can be over before the host has looked, so a wait may take a few tries.
    await session.run(`${HELPERS}
sys.path.append("/")
def wait(value):
    before = host.turns()
    for _ in range(20):
        ${statement}
        if host.turns() > before:
            waits.append(value)
            return value
    raise AssertionError("the event loop stood still")`);
    for (const [place, source, expected] of PLACES) {
      expect(await session.run(source, { inputs: { waits: [] } }), place).toEqual(expected);
      expect(await session.run("len(waits)"), place).toBeGreaterThan(0);
    }
    expect(session.seen.output).toBe("");
  });

  test("names the native frame under which it cannot wait for the host, and sleeps there", async () => {
    using session = await start();
    await session.run("import host, time\nclass Key:\n def __hash__(self): return wait() or 1");
    const message = expect.stringContaining("cannot wait inside Key.__hash__(): native code called it");
    for (const wait of ["host.later", "input", "lambda: __import__('asyncio').run(main())"]) {
      const failure = session.run(`async def main(): await host.later()\nwait = ${wait}\n{Key()}`);
      await expect(failure).rejects.toMatchObject({ type: "RuntimeError", message });
    }
    const timed = "wait = lambda: time.sleep(0.02)\nbegan = time.monotonic()\n{Key()}\ntime.monotonic() - began";
    expect(await session.run(timed)).toBeGreaterThanOrEqual(0.02);
    const endless = session.run("wait = lambda: time.sleep(100)\n{Key()}", { limits: { timeoutMs: 30 } });
    await expect(endless).rejects.toMatchObject({ kind: "time" });
  });

  test.each([
    "while host.turns() < before + 3: pass",
    "sum(range(15_000_000))",
    "max(itertools.islice(itertools.count(), 5_000_000))",
    "numbers.sort()",
    "assert json.loads(json.dumps([numbers, {'a': 'b'}])) == [numbers, {'a': 'b'}]",
    "assert repr(numbers).count(',') == len(set(numbers)) - 1",
  ])("lets the event loop turn during %s", async (source) => {
    using session = await start();
    await session.run("import host, itertools, json\nnumbers = [n * 7919 % 1000003 for n in range(1_000_000)]");
    // By this clock a faster machine gives no fewer turns.
    useOwnClock(0.5);
    expect(await session.run(`before = host.turns()\n${source}\nhost.turns() - before`)).toBeGreaterThan(2);
  });

  test("overlaps host calls in gather, and in threads", async () => {
    using session = await start();
    const gathered = "import asyncio, host\nasync def one(n): return await host.meet(n, 5)\n";
    expect(await session.run(`${gathered}await asyncio.gather(*map(one, range(5)))`)).toEqual([0, 1, 2, 3, 4]);
    const threaded =
      "async def main(): return await asyncio.gather(*(asyncio.to_thread(host.meet, n, 3) for n in 'abc'))";
    expect(await session.run(`${threaded}\nasyncio.run(main())`)).toEqual(["a", "b", "c"]);
  });

  test("times out and cancels a task that awaits the host", async () => {
    using session = await start();
    const source = `
import asyncio, host
async def slow():
    try: await host.never()
    finally: print("finally")
try: await asyncio.wait_for(slow(), 0.01)
except TimeoutError: print("timed out")
task = asyncio.create_task(slow())
await asyncio.get_running_loop().run_in_executor(None, host.later)
task.cancel()
await asyncio.wait([task])
task.cancelled()`;
    expect(await session.run(source)).toBe(true);
    expect(session.seen.output).toBe("finally\ntimed out\nfinally\n");
  });

  test("wakes the loop when a callback from the host sets a future", async () => {
    using session = await start({ limits: { timeoutMs: 10_000 } });
    const source = `
import asyncio, host
future = asyncio.get_running_loop().create_future()
async def call(): await host.callBack(lambda: (host.later(), future.set_result(3)) and None); await asyncio.Event().wait()
task = asyncio.create_task(call())
await future`;
    expect(await session.run(source)).toBe(3);
  });

  test("lets two threads read lines in turn while a third runs", async () => {
    using session = await start();
    const source = `
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(3) as pool: results = [pool.submit(input), pool.submit(input), pool.submit(sum, [1, 2])]
[each.result() for each in results]`;
    expect(await session.run(source)).toEqual(["line", "line", 3]);
  });

  test("runs threads and tasks only during a call", async () => {
    using session = await start();
    await session.run(`
import asyncio, threading, time
counts = [0, 0]
def count():
    while True: time.sleep(0.001); print(end="t"); counts[0] += 1
async def count_too():
    while True: await asyncio.sleep(0.001); print(end="a"); counts[1] += 1
threading.Thread(target=count).start()
task = asyncio.create_task(count_too())
await asyncio.sleep(0)`);
    const before = await session.run<number[]>("counts");
    const { output } = session.seen;
    await delay(30);
    expect(session.seen.output).toBe(output);
    const goOn = "while counts[0] == before[0] or counts[1] == before[1]: await asyncio.sleep(0.001)";
    await session.run(goOn, { inputs: { before }, limits: { timeoutMs: 10_000 } });
    expect(session.seen.output).not.toBe(output);
  });

  test("switches threads at the same steps on every run", async () => {
    const source = `
import sys, threading
sys.setswitchinterval(0.0005)
log = []
def work(name):
    for n in range(300):
        log.append(name)
        sum(range(n * 20))
threads = [threading.Thread(target=work, args=name) for name in "abc"]
for thread in threads: thread.start()
for thread in threads: thread.join()
"".join(log)`;
    const order = await krait.run<string>(source, { hashSeed: 1, jit: false });
    expect(order).toMatch(/a+b+.*a+b+.*a/);
    using python = await krait.createPython({ hashSeed: 1 });
    expect(python.runSync(source)).toBe(order);
  });

  test.each([
    "import threading; lock = threading.Lock(); lock.acquire(); lock.acquire()",
    "import queue, threading; thread = threading.Thread(target=queue.Queue().get); thread.start(); thread.join()",
    "import asyncio; await asyncio.Event().wait()",
  ])("ends the deadlock in %s", async (source) => {
    using python = await krait.createPython({ limits: { timeoutMs: Infinity } });
    const reported = { type: "RuntimeError", message: expect.stringContaining("deadlock") };
    await expect(python.run(source)).rejects.toMatchObject(reported);
    expect(() => python.runSync(source)).toThrow("deadlock");
    await expect(python.run(source, { limits: { timeoutMs: 50 } })).rejects.toMatchObject({ kind: "time" });
    expect(await python.run("import asyncio\nawait asyncio.sleep(0, 2)")).toBe(2);
  });

  test.each(["while True: pass", "time.sleep(100)", "await asyncio.sleep(100)"])(
    "ends every thread and task when a limit stops %s",
    async (source) => {
      const stuck = "import __main__, time\nwhile __main__.is_stuck: time.sleep(0.001)\nvalue = 1";
      using session = await start({ files: { "/stuck.py": stuck } });
      await session.run(`
import asyncio, gc, sys, threading, time
sys.path.append("/")
is_stuck, lock, kept = True, threading.Lock(), threading.Lock()
kept.acquire()
def guarded(action):
    try: action()
    finally: print("finally")
def hold():
    with lock:
        while True: pass
class Buried:
    def __hash__(self): time.sleep(100)
async def sleeper():
    try: await asyncio.sleep(100)
    finally: print("finally")
task = asyncio.create_task(sleeper())
await asyncio.sleep(0)
actions = [hold, lock.acquire, lambda: __import__("stuck"), lambda: __import__("stuck"), lambda: hash(Buried())]
threads = [threading.Thread(target=guarded, args=[action]) for action in actions]`);
      // One thread spins, so the steps run out, and not before every thread has started.
      const stopped = session.run(`for thread in threads: thread.start()\n${source}`, { limits: { maxSteps: 5e6 } });
      await expect(stopped).rejects.toBeInstanceOf(krait.LimitError);
      const after = `
is_stuck = False
assert task.cancelled()
del task
gc.collect()
import stuck
for thread in threads: thread.join()
stuck.value, threading.active_count(), lock.locked(), kept.locked(), await asyncio.to_thread(int, "2")`;
      expect(await session.run(after)).toEqual([1, 1, false, true, 2]);
      expect(session.seen.output).toBe("");
    },
  );
});
