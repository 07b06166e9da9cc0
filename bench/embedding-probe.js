// Takes one group of embedding.ts's measurements, in a process of its own. It is JavaScript so that no loader is timed.
// Usage: node embedding-probe.js PEER GROUP
/* global console, gc, process, setImmediate */

const [peer, group] = process.argv.slice(2);
const RECORD_COUNT = 100_000;
const HOST = { add: (left, right) => left + right };
const PROGRAM = `
import host
def add(left, right): return left + right
def call_host(count):
    total = 0
    for _ in range(count): total = host.add(total, 1)
    return total
def keep(records):
    global kept
    kept = records
    return sum(record["id"] for record in records[:10])
def give(): return kept
`;
const IMPORTS = "import asyncio, collections, dataclasses, datetime, decimal, json, re, statistics, typing";

const now = () => Number(process.hrtime.bigint()) / 1e6;

function check(actual, expected) {
  if (actual !== expected) throw new Error(`${peer} gave ${actual} in place of ${expected}`);
}

async function milliseconds(action) {
  const start = now();
  await action();
  return now() - start;
}

async function best(times, action) {
  let least = Infinity;
  for (let round = 0; round < times; round++) least = Math.min(least, await milliseconds(action));
  return least;
}

async function megabytes() {
  for (let round = 0; round < 3; round++) {
    gc();
    await new Promise(setImmediate);
  }
  return process.memoryUsage.rss() / 2 ** 20;
}

/** The same few operations on either peer, each by its quickest documented way. */
async function connect() {
  if (peer === "krait") {
    const py = await (await import("krait")).createPython({ modules: { host: HOST } });
    await py.run(PROGRAM);
    return {
      add: (left, right) => py.callSync("add", left, right),
      addLater: (left, right) => py.call("add", left, right),
      callHost: (count) => py.callSync("call_host", count),
      keep: (records) => py.callSync("keep", records),
      give: () => py.callSync("give"),
    };
  }
  const pyodide = await (await import("pyodide")).loadPyodide();
  pyodide.registerJsModule("host", HOST);
  pyodide.runPython(PROGRAM);
  const [add, callHost, keep, give] = ["add", "call_host", "keep", "give"].map((name) => pyodide.globals.get(name));
  const using = (proxy, action) => {
    const result = action(proxy);
    proxy.destroy();
    return result;
  };
  return {
    add,
    addLater: async (left, right) => add(left, right),
    callHost,
    keep: (records) => using(pyodide.toPy(records), keep),
    give: () => using(give(), (list) => list.toJs({ dict_converter: Object.fromEntries })),
  };
}

const GROUPS = {
  async start() {
    const time = await milliseconds(async () => {
      if (peer === "krait") check(await (await import("krait")).run("1 + 1"), 2);
      else check((await (await import("pyodide")).loadPyodide()).runPython("1 + 1"), 2);
    });
    return { "import to first result, ms": time };
  },

  async calls() {
    const { add, addLater, callHost } = await connect();
    const count = 100_000;
    const each = async (action) => ((await best(5, async () => check(await action(), count))) * 1e6) / count;
    return {
      "call into Python, ns": await each(() => {
        let total = 0;
        for (let index = 0; index < count; index++) total = add(total, 1);
        return total;
      }),
      "awaited call into Python, ns": await each(async () => {
        let total = 0;
        for (let index = 0; index < count; index++) total = await addLater(total, 1);
        return total;
      }),
      "call out of Python, ns": await each(() => callHost(count)),
    };
  },

  async records() {
    const { keep, give } = await connect();
    const records = Array.from({ length: RECORD_COUNT }, (_, id) => ({
      id,
      name: `customer ${id}`,
      balance: id / 7,
      active: id % 3 === 0,
      tags: ["new", `group ${id % 50}`],
    }));
    return {
      "100,000 records in, ms": await best(3, () => check(keep(records), 45)),
      "100,000 records out, ms": await best(3, () => check(give().at(-1).name, records.at(-1).name)),
    };
  },

  async interpreters() {
    const { createPython, run } = await import("krait");
    const count = 1000;
    await run("1 + 1");
    const before = await megabytes();
    const alive = [];
    const createUpTo = (total) =>
      milliseconds(async () => {
        while (alive.length < total) alive.push(await createPython());
      });
    const creatingFew = await createUpTo(count / 10);
    const creating = creatingFew + (await createUpTo(count));
    alive.forEach((py, index) => check(py.runSync("x = n + 1\nx", { inputs: { n: index } }), index + 1));
    const size = (await megabytes()) - before;
    for (const py of alive) py.dispose();
    await megabytes();
    const running = await milliseconds(async () => {
      for (let index = 0; index < count; index++) check(await run("x + 1", { inputs: { x: index } }), index + 1);
    });
    return {
      "each of 100 live interpreters, ms": creatingFew / (count / 10),
      "each of 1,000 live interpreters, ms": creating / count,
      "each of 1,000 live interpreters, MB": size / count,
      "run in a fresh interpreter, ms": running / count,
    };
  },

  async snapshot() {
    const { createPython } = await import("krait");
    const original = await createPython();
    await original.run(IMPORTS);
    const snapshot = original.snapshot();
    const use = (py) => check(py.runSync("json.dumps([1])"), "[1]");
    return {
      "new interpreter and nine imports, ms": await best(5, async () => (await createPython()).run(IMPORTS)),
      "the same from a snapshot, ms": await best(5, async () => use(await createPython({ snapshot }))),
      "the same by a fork, ms": await best(5, () => use(original.fork())),
      "a fork after one is disposed, ms": await best(5, () => {
        const fork = original.fork();
        use(fork);
        fork.dispose();
      }),
    };
  },

  async memory() {
    const { createPython } = await import("krait");
    /** What the last nine tenths add. */
    async function growth(count, action) {
      let before;
      for (let index = 0; index < count; index++) {
        if (index === count / 10) before = await megabytes();
        await action(index);
      }
      return (await megabytes()) - before;
    }
    const py = await createPython();
    const source = (index) => `def f(): return [${index}] * 10\nlen(f())`;
    return {
      "growth in 100,000 runs, MB": await growth(100_000, async (index) => check(await py.run(source(index)), 10)),
      "growth in 10,000 dropped, MB": await growth(10_000, async () => check((await createPython()).runSync("1"), 1)),
    };
  },
};

console.log(JSON.stringify(await GROUPS[group]()));
