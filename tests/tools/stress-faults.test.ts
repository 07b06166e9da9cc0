import { dirname } from "node:path";
import { expect, test } from "vitest";
import { loadAssets } from "../../host/node/assets.ts";
import { runWith } from "../../tools/stress/programs.ts";
import { faultIn, Subject } from "../../tools/shared/subject.ts";
import { commandPath } from "../run-krait.ts";

const assets = loadAssets(dirname(commandPath("debug")));

test("a native module leaks nothing, wherever in its set-up memory runs out", () => {
  const subject = new Subject(assets);
  subject.run(`
import _imp, sys, types
def make(name): _imp.create_builtin(types.SimpleNamespace(name=name))
print(*sorted(set(sys.builtin_module_names) - set(sys.modules)), end="")`);
  const names = subject.output.split(" ");
  expect(names).toContain("gc");
  for (const name of names) {
    for (let failing = 1, hasFailed = true; hasFailed; failing++) {
      subject.runtime.core.injectFaults(failing, 2 ** 31, 0);
      subject.call("__main__", "make", name);
      hasFailed = subject.runtime.core.injectFaults(0, 0, 0) >= failing;
    }
    expect([name, faultIn(() => subject.audit())]).toEqual([name, undefined]);
  }
});

test("the JIT compiles keys whose class lies above 2 GiB", () => {
  const source = `
counts = {(0, 1): 0}
from collections import namedtuple
Point = namedtuple("Point", "x y")
for index in range(200): counts[0, 1] += Point(index & 1, 1) in counts
print(counts)`;
  expect(runWith({ assets, jit: true }, source, { heapStart: 2 ** 31 + 2 ** 27 }).output).toBe("{(0, 1): 100}\n");
});
