import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { nodePlatform } from "../host/cli/platform.ts";
import { hashKeyFor } from "../host/embed/hash-key.ts";
import { type Outcome, Runtime, Verdict } from "../host/embed/runtime.ts";
import { loadAssets } from "../host/node/assets.ts";
import { BUILDS, commandPath } from "./run-krait.ts";

// Each place says on descriptor 2 that the run is in it, spends some steps, and says that the run has left.
const PROGRAM = `
import os

def work(place, value):
    os.write(2, place.encode())
    for step in range(20):
        value = (value * 31 + step) % 1009
    os.write(2, b"-")
    return value

def nested(depth):
    return nested(depth - 1) + 1 if depth else work("nested calls", 1)

def inner():
    for value in range(3):
        yield work("generator", value)

def outer():
    yield from inner()

class Money:
    def __add__(self, other):
        return work("operator", other)

    @property
    def amount(self):
        return work("property", 4)

print(nested(50), sum(outer()), Money() + 3, Money().amount, eval("work('eval', 5)"))
print(sorted(range(8), key=lambda value: work("sort key", value)))

import importlib.util, sys

class Finder:
    def find_spec(self, name, path, target):
        return importlib.util.spec_from_loader(name, self) if name == "made" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec("value = work('import', 6)", {"work": work}, vars(module))

sys.meta_path.append(Finder())
import made
print(made.value)
`;
const PLACES = ["nested calls", "generator", "operator", "property", "eval", "sort key", "import"];

const NATIVES = `
import heapq, json, sys, threading

class Item:
    def __init__(self, value): self.value = value
    def __lt__(self, other): return self.value < other.value
    def __eq__(self, other): return self.value == other.value
    def __repr__(self): return str(self.value)

ordered = list(range(601))
numbers = [n * 97 % 601 for n in ordered]
items = list(map(Item, numbers))
heap = items[:]
heapq.heapify(heap)
document = {"rows": [{"n": n, "empty": []} for n in numbers]}
print(
    sorted(numbers) == ordered,
    repr(sorted(items)) == repr(ordered),
    [item.value for _, item in sorted((item.value // 100, item) for item in items)] == ordered,
    [heapq.heappop(heap).value for _ in items] == ordered,
    json.loads(json.dumps(document)) == eval(repr(document)) == document,
    items.index(Item(5)) == numbers.index(5),
    len(set(numbers)) == 601,
    sum(range(5000)) == 12497500,
)

def work(name):
    for n in range(50):
        log.append(name)
        sum(range(n * 5))

log = []
sys.setswitchinterval(0.00005)
threads = [threading.Thread(target=work, args=name) for name in "ab"]
for thread in threads: thread.start()
for thread in threads: thread.join()
print("".join(log))
`;

describe.each(BUILDS)("the %s build", (build) => {
  const assets = loadAssets(dirname(commandPath(build)));

  function start() {
    const seen = { output: "", place: "-" };
    const platform = nodePlatform();
    const listen = (descriptor: number, onText: (text: string) => void) => {
      platform.streams[descriptor].write = (bytes) => (onText(Buffer.from(bytes).toString()), bytes.length);
    };
    listen(1, (text) => (seen.output += text));
    listen(2, (text) => (seen.place = text));
    const runtime = new Runtime(assets, platform).restore(hashKeyFor(1));
    runtime.call("_main", "start", true);
    return { runtime, seen, run: (source: string): Outcome => runtime.call("_main", "run_source", source, "<test>") };
  }

  test.each([1, 3, 7])("pauses a run every %i steps, and resumes it to the same result", (steps) => {
    const plain = start();
    expect(plain.run(PROGRAM)).toEqual({ state: "returned", value: null });
    expect(plain.seen.output.split("\n")).toHaveLength(4);

    const { runtime, seen, run } = start();
    const pausedIn = new Set<string>();
    let hasPaused = true;
    runtime.scheduler = () => (hasPaused ? ((hasPaused = false), steps) : Verdict.Pause);
    let outcome = run(PROGRAM);
    for (; outcome.state === "paused"; outcome = runtime.resume()) {
      pausedIn.add(seen.place);
      hasPaused = true;
    }
    expect(outcome).toEqual({ state: "returned", value: null });
    expect([...pausedIn].sort()).toEqual(["-", ...PLACES].sort());
    expect(seen.output).toBe(plain.seen.output);
    if (build === "debug") expect(runtime.audit(false)).toEqual({ faults: 0, text: "" });
  });

  test.each([1, 5, 100])("pauses inside natives and threads every %i steps, with no effect on the script", (steps) => {
    const plain = start();
    expect(plain.run(NATIVES).state).toBe("returned");
    expect(plain.seen.output).toMatch(/^(True ){7}True\n[ab]*ba[ab]*\n$/);

    const { runtime, seen, run } = start();
    run(NATIVES.split("\n")[1]);
    let pauses = 0;
    let hasPaused = true;
    runtime.scheduler = () => (hasPaused ? ((hasPaused = false), steps) : Verdict.Pause);
    for (let outcome = run(NATIVES); outcome.state === "paused"; outcome = runtime.resume()) {
      hasPaused = true;
      pauses++;
    }
    expect(pauses).toBeGreaterThan(20_000 / (steps + 1));
    expect(seen.output).toBe(plain.seen.output);
    if (build === "debug") expect(runtime.audit(false)).toEqual({ faults: 0, text: "" });
  });

  test("terminates a run that catches everything, and then runs the next", () => {
    const { runtime, seen, run } = start();
    let slices = 0;
    runtime.scheduler = () => (++slices === 5 ? Verdict.Terminate : 1000);
    const endless = "while True:\n try:\n  while True: pass\n except BaseException: print('caught')";
    expect(run(endless)).toEqual({ state: "terminated" });
    expect(run("print(6 * 7)").state).toBe("returned");
    expect(seen.output).toBe("42\n");
  });

  test("interrupts a run with KeyboardInterrupt", () => {
    const { runtime, seen, run } = start();
    let slices = 0;
    runtime.scheduler = () => (++slices === 5 ? Verdict.Interrupt : 1000);
    run("try:\n while True: pass\nexcept KeyboardInterrupt: print('caught')");
    expect(seen.output).toBe("caught\n");
  });

  test("describes an exception that reaches the host", () => {
    const text = '  File "<test>", line 1, in <module>\nKeyError: 3\n';
    expect(start().run("{}[3]")).toEqual({ state: "raised", text });
  });
});
