// Drives one interpreter through the library as a busy server would, with the JIT on and limits firing.
import { isDeepStrictEqual } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { ENDLESS, GREEDY, NEXT_SCRIPT, NEXT_VALUE } from "../../bench/runaways.ts";
import type { Python, PythonOptions, RunOptions } from "../../host/embed/types.ts";
import { Random } from "../fuzz/random.ts";
import { libraryOf, type Trial } from "./trial.ts";

const MEBIBYTE = 1 << 20;
/** No task needs a hundredth of this. */
const HANG_MS = 100_000;
const TASKS_PER_ROUND = 40;
const ROUNDS_PER_MEASUREMENT = 5;
/** These runaways rightly leave files, variables or hooks behind, so they get a fork. */
const LASTING = /file|pipes|environment|tracer|recursion|imported|asyncio/;
const BUSY = Object.fromEntries(Object.entries(ENDLESS).filter(([name]) => !/^a (sleep|lock)$/.test(name)));

const SETUP = `
import asyncio, gc, host, json, re, threading, zlib

class Point:
    def __init__(self, x, y): self.x, self.y = x, y
    def __add__(self, other): return Point(self.x + other.x, self.y + other.y)

def walk(count, step):
    place = Point(0, 0)
    for n in range(count): place += Point(n & 7, step)
    return place.x + place.y

def depth(n): return depth(n - 1) + 1 if n else 0

def in_threads(count):
    results = []
    threads = [threading.Thread(target=lambda: results.append(walk(count, 1))) for _ in range(4)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    return sum(results)

def cycles(count):
    for n in range(count):
        node = {"n": str(n)}
        node["self"] = node
    return int(node["n"]) + 1
`;

const sumTo = (count: number, term: (n: number) => number): number => {
  let total = 0;
  for (let n = 0; n < count; n++) total += term(n);
  return total;
};
const walked = (count: number, step: number): number => sumTo(count, (n) => (n & 7) + step);
const failureOf = (promise: Promise<unknown>): Promise<unknown> =>
  promise.then(
    () => "it ended",
    (error: { kind?: string; type?: string }) => error.kind ?? error.type ?? error,
  );

interface Scene {
  py: Python;
  random: Random;
  printed: string[];
  create(options?: PythonOptions): Promise<Python>;
  /** Adds to the name of the task, for a report. */
  note(text: string): void;
}

async function closing<T>(py: Python, work: (py: Python) => Promise<T>): Promise<T> {
  try {
    return await work(py);
  } finally {
    py.dispose();
  }
}

async function stopRunaway({ py, random, note }: Scene, scripts: Record<string, string>, options: RunOptions) {
  const [name, source] = random.pick(Object.entries(scripts));
  note(`${name} ${JSON.stringify(options.limits)}`);
  // A step stops an import at the same point on every run. The clock would not.
  if (options.limits!.timeoutMs) await py.run(source.match(/^import (?!spin).*/gm)?.join("\n") ?? "");
  const stop = async (target: Python, code: string): Promise<unknown[]> => [
    await failureOf(target.run(code, { ...options, inputs: { source } })),
    await target.run(NEXT_SCRIPT),
  ];
  return LASTING.test(name) ? closing(py.fork(), (fork) => stop(fork, source)) : stop(py, "exec(source, {})");
}

/** Each gives what it got, and what is right. */
const TASKS: Record<string, (scene: Scene) => Promise<[unknown, unknown]>> = {
  async "a hot function"({ py, random }) {
    const [count, step] = [random.below(300_000), random.pick([1, 2, 0.5, 2 ** 30])];
    return [await py.call("walk", count, step), walked(count, step)];
  },
  async "new hot code"({ py, random }) {
    const [count, modulus] = [random.below(500_000), random.between(2, 9999)];
    const source = `def f():\n class C:\n  def m(self, n): return n * n % ${modulus}\n c = C()\n return sum(c.m(n) for n in range(${count}))\nf()`;
    return [await py.run(source), sumTo(count, (n) => (n * n) % modulus)];
  },
  async "a patched class"({ py }) {
    const source = "Point.__add__ = lambda a, b: Point(a.x + b.x, a.y + b.y)\nwalk(99_999, 3)";
    return [await py.run(source), walked(99_999, 3)];
  },
  async values({ py, random }) {
    const rows = Array.from({ length: random.below(2000) }, (_, n) => ({ n, text: `é${n}`, more: [n + 0.5, null] }));
    const source = "json.loads(zlib.decompress(zlib.compress(json.dumps(rows).encode())))";
    return [await py.run(source, { inputs: { rows } }), rows];
  },
  async "host functions"({ py, random }) {
    const count = random.below(50);
    const source = `host.apply(lambda n: host.later(n) + 1, 20) + sum(await asyncio.gather(*[host.later(n) for n in range(${count})]))`;
    return [await py.run(source), 41 + count * (count - 1)];
  },
  async handles({ py }) {
    const numbers = await py.run<{ dispose(): void }>("(walk(n, 1) for n in range(99))");
    const total = await py.call("sum", numbers);
    numbers.dispose();
    return [total, sumTo(99, (n) => walked(n, 1))];
  },
  async "a queue"({ py, random }) {
    const count = random.between(1, 30_000);
    const calls = [py.call("cycles", count), py.call("in_threads", count), py.call("depth", count % 900)];
    return [await Promise.all(calls), [count, 4 * walked(count, 1), count % 900]];
  },
  async errors({ py, random }) {
    const [source, type] = random.pick([
      ["depth(-1)", "RecursionError"],
      ["walk(99_999, None)", "TypeError"],
      ["host.apply(lambda n: 1 / n, 0)", "HostError"],
      ["def (", "SyntaxError"],
    ]);
    return [await failureOf(py.run(source)), type];
  },
  async "files and output"({ py, random, printed }) {
    const count = random.below(9999);
    py.files.write("/tmp/words", "one two ".repeat(count));
    await py.run("with open('/tmp/words') as file: print(len(re.findall(r'\\w+', file.read())))");
    return [printed.splice(0), [`${2 * count}\n`]];
  },
  async copies({ py, random, create }) {
    const copy = random.chance(70) ? py.fork() : await create({ snapshot: py.snapshot() });
    return [await closing(copy, () => copy.call("walk", 99_999, 1)), walked(99_999, 1)];
  },
  async "a new interpreter"({ create }) {
    return [await closing(await create(), (fresh) => fresh.run(NEXT_SCRIPT)), NEXT_VALUE];
  },
  async "a stop in a hot function"({ py, random }) {
    const limits = { maxSteps: random.below(500_000) };
    return [await failureOf(py.run(`${random.pick(["in_threads", "cycles"])}(10**9)`, { limits })), "steps"];
  },
  async "the limit on time"(scene) {
    const limits = { timeoutMs: scene.random.between(1, 30) };
    return [await stopRunaway(scene, ENDLESS, { limits }), ["time", NEXT_VALUE]];
  },
  async "the limit on steps"(scene) {
    const limits = { maxSteps: scene.random.below(2 ** scene.random.between(8, 20)) };
    return [await stopRunaway(scene, BUSY, { limits }), ["steps", NEXT_VALUE]];
  },
  async "the limit on memory"(scene) {
    const limits = { maxMemoryBytes: scene.random.between(16, 24) * MEBIBYTE };
    return [await stopRunaway(scene, GREEDY, { limits }), ["memory", NEXT_VALUE]];
  },
  async "the limit on output"({ py, random, printed }) {
    const limits = { maxOutputBytes: random.below(99_999) };
    const kind = await failureOf(py.run("while True: print('ab')", { limits }));
    return [
      [kind, printed.splice(0).join("")],
      ["output", "ab\n".repeat(33_333).slice(0, limits.maxOutputBytes)],
    ];
  },
  async "an abort"({ py, random }) {
    const signal = AbortSignal.timeout(random.below(20));
    const failure = await failureOf(py.run("while True: walk(9999, host.later(1))", { signal }));
    return [failure, signal.reason];
  },
};

const medianOf = (samples: number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1];

/** Whether the last third of the samples is above the middle third. The first is for warming up. */
export function keepsGrowing(samples: number[], slack: number): boolean {
  const third = Math.floor(samples.length / 3);
  return third > 1 && medianOf(samples.slice(-third)) > medianOf(samples.slice(third, -third)) + slack;
}

/** What is measured, and the growth that would count for nothing. */
const SLACK = { "Python objects": 50, "snapshot KiB": 1024, "JavaScript heap KiB": 1024, "process MiB": 64 };

async function measure(py: Python): Promise<Record<keyof typeof SLACK, number>> {
  const objects = await py.run<number>("rows = None; gc.collect(); len(gc.get_objects())");
  const snapshot = py.snapshot().length;
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
  const { heapUsed, rss } = process.memoryUsage();
  return {
    "Python objects": objects,
    "snapshot KiB": Math.round(snapshot / 1024),
    "JavaScript heap KiB": Math.round(heapUsed / 1024),
    "process MiB": Math.round(rss / MEBIBYTE),
  };
}

export async function runMixedLoad(trial: Trial): Promise<void> {
  const random = new Random(trial.seed);
  const printed: string[] = [];
  const print = (text: string): void => void printed.push(text);
  const host = {
    later: (n: number) => new Promise((resolve) => setImmediate(resolve, 2 * n)),
    apply: (callback: (n: number) => unknown, n: number) => callback(n),
  };
  const settings: PythonOptions = {
    jit: trial.jit ? "eager" : true,
    modules: { host },
    stdout: print,
    stderr: print,
    hashSeed: trial.seed,
    limits: { timeoutMs: HANG_MS },
  };
  const create = (options?: PythonOptions) => libraryOf(trial).createPython({ ...settings, ...options });
  const tasks = Object.entries(TASKS).filter(([name]) => name.includes(trial.only));
  const samples: Awaited<ReturnType<typeof measure>>[] = [];
  await closing(await create(), async (py) => {
    await py.run(SETUP);
    for (let round = 1; trial.goesOn(); round++) {
      for (let index = 0; index < TASKS_PER_ROUND; index++) {
        const [name, task] = tasks[index] ?? random.pick(tasks);
        let cause = name.replaceAll(" ", "-");
        const note = (text: string): void => void (cause += ` ${text}`);
        const [got, right] = await task({ py, random, printed, create, note }).catch((error) => [
          String(error),
          "no error",
        ]);
        if (!isDeepStrictEqual(got, right)) trial.report(`it gave ${JSON.stringify(got).slice(0, 300)}`, cause);
        if (printed.length) trial.report(`it printed ${printed.splice(0).join("").slice(0, 300)}`, cause);
        trial.count(1);
      }
      if (round % ROUNDS_PER_MEASUREMENT) continue;
      samples.push(await measure(py));
      const figures = Object.entries(samples.at(-1)!).map(([name, figure]) => `${figure} ${name}`);
      trial.onMeasurement?.(`round ${round}: ${figures.join(", ")}`);
    }
  });
  for (const [name, slack] of Object.entries(SLACK)) {
    const series = samples.map((sample) => sample[name as keyof typeof SLACK]);
    if (keepsGrowing(series, slack)) trial.report("it keeps growing", name);
  }
}
