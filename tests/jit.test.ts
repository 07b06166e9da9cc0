import { createPython, LimitError } from "krait";
import { describe, expect, test } from "vitest";
import { emitFunction } from "../host/jit/emit.ts";
import { Block, type Exit, type Node, Shape } from "../host/jit/graph.ts";
import { Machine } from "../host/jit/machine.ts";
import { Load, Long, Special, Tag } from "../host/jit/operations.ts";
import { countUses, hoistInvariants } from "../host/jit/passes.ts";
import { Place } from "../host/jit/state.ts";
import { runKrait } from "./run-krait.ts";

const HOT = `
def add(a, b):
    return a + b
def work():
    total = 0
    for step in range(20_000_000):
        total = add(total, step if step < 15_000_000 else 0.5)
    return total
print(work())
`;

const VECTORS = `
class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y
    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)
def work():
    total = 0
    for step, digit in enumerate([1, 2, 3] * 1_000_000):
        total += (Vector(step, 1) + Vector(2, digit)).y
    return total
print(work())
`;

const FILLING = `
import gc
class Node:
    def __init__(self, following): self.following = following
def grow():
    head, count = None, 0
    try:
        while True:
            head = (Node(head), count, count, count, count, count, count, count)
            count += 1
    except MemoryError:
        head = None
        print("full")
gc.disable()
ballast = [bytes(1 << 28) for _ in range(15)]
grow()
grow()
`;

async function graphOf(program: string): Promise<string> {
  const { stderr } = await runKrait(["-X", "jitlog=ssa", "-c", program]);
  return /^jit: work, loop[^]*?compiled \d/m.exec(stderr)![0];
}

describe.concurrent("the command", () => {
  test("logs what is compiled and dropped", async () => {
    const { stdout, stderr } = await runKrait(["-X", "jitlog", "-c", HOT]);
    expect(stdout).toBe("112499995000000.0\n");
    expect(stderr).toMatch(/^jit: work, loop at \d+: compiled \d+ instructions to \d+ bytes/m);
    expect(stderr).toMatch(/^jit: work, loop at \d+: dropped: a variable changes its type at \w+ in work/m);
  });

  test("shows a graph in which a small function has been inlined", async () => {
    const graph = await graphOf(HOT);
    expect(graph).toMatch(/i64\.add/);
    expect(graph).not.toMatch(/call /);
  });

  test("does not allocate instances that never escape", async () => {
    const graph = await graphOf(VECTORS);
    expect(graph).toMatch(/i64\.add/);
    expect(graph).not.toMatch(/allocate|call invoke/);
  });

  test("raises MemoryError when a compiled loop fills the whole heap", { timeout: 120_000 }, async () => {
    const { stdout, stderr } = await runKrait(["-X", "jitlog", "-c", FILLING], { build: "release" });
    expect(stderr).toMatch(/^jit: grow, loop at \d+: compiled/m);
    expect(stdout).toBe("full\nfull\n");
  });

  test("does not spend time on code that claims a million registers", async () => {
    const source = `
def wide(): return 1
wide.__code__ = wide.__code__.replace(co_stacksize=1_000_000)
def work():
    for _ in range(200): wide()
work()`;
    const { stderr } = await runKrait(["--jit-eager", "-X", "jitlog", "-c", source]);
    expect(stderr).toMatch(/^jit: wide: not compiled: it is too long/m);
    expect(stderr).toMatch(/^jit: work, loop at \d+: compiled/m);
  });

  test("compiles nothing with --no-jit", async () => {
    expect(await runKrait(["--no-jit", "-X", "jitlog", "-c", HOT])).toMatchObject({ stderr: "", status: 0 });
  });
});

const STEPPED = `
from collections import namedtuple
Pair = namedtuple("Pair", "left right")
class Score:
    def __init__(self, points): self.points = points
    def __lt__(self, other): return self.points < other.points
def evens(limit):
    for number in range(limit):
        if number % 2 == 0: yield number
def note(value):
    global notes
    notes += 1
    return value
def work():
    global passes
    while True:
        passes += 1
        for index, letter in enumerate("abc"): note(index)
        for left, right in zip(range(2), b"xyz"): note(Pair(left, right))
        for number in evens(5): note(Score(number) < Score(3))
        sum(note(each) for each in (1, 2)), any(note(each) for each in [0, 1, 0]), "".join(note("x") for _ in {1: 2})
notes = passes = 0
`;

test("a step limit stops compiled code where it stops the interpreter", { timeout: 60_000 }, async () => {
  const progress = async (jit: false | "eager", maxSteps: number): Promise<unknown> => {
    using python = await createPython({ jit, hashSeed: 1 });
    await python.run(STEPPED);
    await expect(python.run("work()", { limits: { maxSteps } })).rejects.toBeInstanceOf(LimitError);
    return await python.run("passes, notes");
  };
  for (let steps = 30_000; steps < 30_060; steps += 7) {
    expect(await progress("eager", steps)).toEqual(await progress(false, steps));
  }
});

const newExit = (): Exit => ({ site: 0, stores: [], guards: 0 });

/** Builds a loop that writes these places, and gives its header. */
function inLoop(machine: Machine, written: Place[], build: () => void): Node {
  const entry = machine.make(Special.label);
  entry.inputs = [];
  machine.add(Special.jump).edge = { nodes: [], target: entry, values: [] };
  machine.nodes.push(entry);
  machine.state.block = new Block(machine.state.block);
  const node = machine.add(Special.loop);
  node.inputs = [];
  build();
  machine.add(Special.endLoop);
  const bits = written.reduce((all, place) => all | (1 << place), 0);
  machine.loops.push({ node, exit: newExit(), written: bits, common: machine.state.block });
  return node;
}

describe("the passes", () => {
  test("a load is repeated only after a store that may overlap it", () => {
    const machine = new Machine();
    const first = machine.load(Load.long, machine.frame, 16, Place.Cell);
    machine.store(Load.long, machine.word(8), 16, Place.Item, machine.long(1));
    expect(machine.load(Load.long, machine.frame, 16, Place.Cell)).toBe(first);
    machine.store(Load.long, machine.word(8), 16, Place.Cell, machine.long(1));
    expect(machine.load(Load.long, machine.frame, 16, Place.Cell)).not.toBe(first);
  });

  test("a value is reused only where it has been computed on every path", () => {
    const machine = new Machine();
    const root = machine.state.block;
    const input = machine.load(Load.long, 8, 0, Place.Cell);
    machine.state.block = new Block(root);
    const sum = machine.pure(Long.add, input, 2);
    expect(machine.pure(Long.add, input, 2)).toBe(sum);
    machine.state.block = new Block(root);
    expect(machine.pure(Long.add, input, 2)).not.toBe(sum);
  });

  test("what nothing needs has no uses", () => {
    const machine = new Machine();
    const dropped = machine.load(Load.long, 8, 0, Place.Cell);
    machine.pure(Long.add, dropped, 1);
    const kept = machine.load(Load.long, 16, 0, Place.Cell);
    machine.add(Special.return, kept);
    countUses(machine);
    expect([dropped.uses, kept.uses]).toEqual([0, 1]);
  });

  test.each([
    [Place.Item, true],
    [Place.Cell, false],
    [Place.Type, false],
  ])("a guard on a cell, in a loop that writes place %i, moves out: %s", (written, moves) => {
    const machine = new Machine();
    const header = inLoop(machine, [written], () => {
      machine.add(Special.guard, machine.pure(Tag.isInt, machine.load(Load.long, 8, 0, Place.Cell))).exit = newExit();
    });
    hoistInvariants(machine);
    expect(machine.body.findIndex(({ shape }) => shape === Shape.Guard) < machine.body.indexOf(header)).toBe(moves);
  });

  test("values share a local unless a loop needs both", () => {
    const localsFor = (loops: boolean): number => {
      const machine = new Machine();
      const outer = machine.load(Load.long, 8, 0, Place.Cell);
      const body = (): void => {
        machine.put(machine.word(16), 0, outer);
        machine.put(machine.word(24), 0, machine.load(Load.long, 32, 0, Place.Cell));
      };
      if (loops) inLoop(machine, [], body);
      else body();
      countUses(machine);
      return emitFunction(machine, 0).locals.length;
    };
    expect(localsFor(true) - localsFor(false)).toBe(1);
  });

  test("a value from one loop keeps its local all through a later loop", () => {
    const machine = new Machine();
    let early: Node;
    inLoop(machine, [], () => (early = machine.load(Load.long, 8, 0, Place.Cell)));
    inLoop(machine, [], () => {
      machine.put(machine.word(16), 0, early);
      machine.put(machine.word(24), 0, machine.load(Load.long, 32, 0, Place.Cell));
    });
    countUses(machine);
    const alone = new Machine();
    alone.put(alone.word(16), 0, alone.load(Load.long, 8, 0, Place.Cell));
    countUses(alone);
    expect(emitFunction(machine, 0).locals.length - emitFunction(alone, 0).locals.length).toBe(1);
  });
});
