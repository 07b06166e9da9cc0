import { describe, expect, test } from "vitest";
import { Shape } from "../host/jit/graph.ts";
import { Machine } from "../host/jit/machine.ts";
import { allocateLocals, removeDeadCode } from "../host/jit/passes.ts";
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

describe.concurrent("the command", () => {
  test("logs what is compiled and dropped", async () => {
    const { stdout, stderr } = await runKrait(["-X", "jitlog", "-c", HOT]);
    expect(stdout).toBe("112499995000000.0\n");
    expect(stderr).toMatch(/^jit: work, loop at \d+: compiled to \d+ bytes/m);
    expect(stderr).toMatch(/^jit: work, loop at \d+: dropped: guards fail at \w+ in add/m);
  });

  test("shows a graph in which a small function has been inlined", async () => {
    const { stderr } = await runKrait(["-X", "jitlog=ssa", "-c", HOT]);
    const graph = /^jit: work, loop[^]*?compiled to/m.exec(stderr)![0];
    expect(graph).toMatch(/i64\.add/);
    expect(graph).toMatch(/restoreInlined/);
    expect(graph).not.toMatch(/callFrame/);
  });

  test("compiles nothing with --no-jit", async () => {
    expect(await runKrait(["--no-jit", "-X", "jitlog", "-c", HOT])).toMatchObject({ stderr: "", status: 0 });
  });
});

describe("the passes", () => {
  test("a load is repeated only after a store that may overlap it", () => {
    const machine = new Machine();
    const first = machine.load("i64", machine.frame, 16);
    machine.store(8, 24, 1n);
    expect(machine.load("i64", machine.frame, 16)).toBe(first);
    machine.store(8, 16, 1n);
    expect(machine.load("i64", machine.frame, 16)).not.toBe(first);
  });

  test("what nothing needs is removed", () => {
    const machine = new Machine();
    machine.pure("i64.add", machine.reload("i64", 8), 1n);
    const kept = machine.reload("i64", 16);
    const end = machine.add("return", Shape.Return, "void", [kept]);
    removeDeadCode(machine);
    expect(machine.body).toEqual([kept, end]);
  });

  test("values share a local unless a loop needs both", () => {
    const localsFor = (loops: boolean): number => {
      const machine = new Machine();
      const outer = machine.reload("i64", 8);
      if (loops) machine.add("loop", Shape.Loop, "void");
      machine.put(16, 0, outer);
      machine.put(24, 0, machine.reload("i64", 32));
      if (loops) machine.add("end", Shape.EndLoop, "void");
      removeDeadCode(machine);
      return allocateLocals(machine, 0).length;
    };
    expect([localsFor(false), localsFor(true)]).toEqual([1, 2]);
  });
});
