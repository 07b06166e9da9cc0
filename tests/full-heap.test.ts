// With no cap, the heap really runs out at 4 GiB. All but its last megabytes are set aside untouched.
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { loadAssets } from "../host/node/assets.ts";
import { HEAP_END, runWith } from "../tools/stress/programs.ts";
import type { Setup } from "../tools/shared/subject.ts";
import { commandPath } from "./run-krait.ts";

const assets = loadAssets(dirname(commandPath("debug")));

const PRELUDE = `
import gc, sys
# A collection would leave compiled code before the heap is full.
gc.disable()
sys.setrecursionlimit(9999)
held = None

def fill():
    global held
    while True: held = (held, bytes(300))

def attempt(action):
    global held
    try:
        action()
    except MemoryError:
        print("full", len([str(n) for n in range(999)]))
    held = None
`;

function printedBy(source: string, jit: Setup["jit"] = true, room = 28 << 20): string {
  const injection = { heapStart: HEAP_END - room, steps: 20_000_000 };
  return runWith({ assets, jit }, PRELUDE + source, injection).output;
}

test("an allocation that would pass 4 GiB is a MemoryError", () => {
  expect(printedBy("attempt(lambda: bytes(1 << 30))")).toBe("full 999\n");
});

test("there is memory to handle the error with, each time", () => {
  expect(printedBy("for _ in range(3): attempt(fill)")).toBe("full 999\n".repeat(3));
});

test.each([1, 450, 3000])("deep compiled calls, with %i constants each, can be left", (count) => {
  const source = `
def down(n, divisor):
    if n < 0: return [${Array.from({ length: count }, (_, index) => `n + ${index}.5`).join()}]
    return down(n - 1, divisor) + 1 if n else 1 // divisor

def dive():
    global held
    for depth in 1100, 600, 100:
        try:
            # The second time takes the loan too.
            try: fill()
            except MemoryError: pass
            try: fill()
            except MemoryError: pass
            down(depth, 0)
        except Exception: held = None
        gc.collect()
        print("left")

for _ in range(50_000): down(9, 1)
dive()
`;
  const compiled: string[] = [];
  // The eager JIT leaves its code too often for that to get deep.
  const jit = { isEager: false, isAheadOfTime: true, log: (line: string) => compiled.push(line) };
  expect(printedBy(source, jit)).toBe("left\n".repeat(3));
  expect(compiled.join()).toContain("down: compiled");
});

test("natives can be suspended while the heap stays full", () => {
  const source = `
import _thread
def wait(): return sorted([1], key=lambda _: lock.acquire(timeout=0.001))
lock = _thread.allocate_lock()
lock.acquire()
def persist():
    for _ in (0,) * 99:
        try: fill()
        except MemoryError: pass
        try: wait()
        except MemoryError: pass
try: persist()
except MemoryError: pass
held = None
print(wait())
`;
  expect(printedBy(source)).toBe("[1]\n");
});

const nestedNatives = (caught: string) => `
sys.setrecursionlimit(10**7)
def level(inner):
    try:
        yield
        yield any(inner)
    except ${caught}:
        yield any(inner)
levels = [iter([1])]
for _ in range(1_000_000):
    levels.append(level(levels[-1]))
    next(levels[-1])
def dive():
    global held
    for _ in 1, 2:
        try: fill()
        except MemoryError: pass
    try: any(levels[-1])
    finally: held = None
attempt(dive)
`;

test("natives that call Python ever deeper while the heap is full get a MemoryError", () => {
  expect(printedBy(nestedNatives("KeyError"), false, 380 << 20)).toBe("full 999\n");
});

test("a script that goes deeper in spite of those errors is stopped", () => {
  expect(() => printedBy(nestedNatives("MemoryError"), false, 380 << 20)).toThrow("it was stopped");
});
