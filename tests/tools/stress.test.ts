import { dirname } from "node:path";
import { expect, test } from "vitest";
import { loadAssets } from "../../host/node.ts";
import { faultIn, Subject } from "../../tools/stress/subject.ts";
import { TOOLS } from "../../tools/stress/tools.ts";
import { commandPath } from "../run-krait.ts";

const assets = loadAssets(dirname(commandPath("debug")));

// The tool "fuel" goes by the clock, and so is not run here.
test.each(["allocations", "collections", "stops", "natives", "forgery"])("a round of %s finds nothing", (name) => {
  const faults: string[] = [];
  let [rounds, cases] = [0, 0];
  TOOLS[name]({
    assets,
    seed: 1,
    only: name === "natives" ? "" : "dict/",
    goesOn: () => rounds++ < 1,
    count: (more) => (cases += more),
    report: (fault, cause) => faults.push(`${cause}: ${fault}`),
  });
  expect(faults).toEqual([]);
  expect(cases).toBeGreaterThan(0);
});

test("a wrong count, a trap and a failed allocation are each noticed", () => {
  const subject = new Subject(assets);
  subject.run("x = [1]; print(id(x))");
  const object = new DataView(subject.runtime.core.memory.buffer, Number(subject.output));
  object.setUint32(0, 2, true);
  expect(faultIn(() => subject.audit())).toBe("list: 1 unexplained references");
  object.setUint32(4, 0, true);
  expect(faultIn(() => subject.run("y = x"))).toContain("unreachable");

  const starved = new Subject(assets);
  starved.runtime.core.injectFaults(20, 2 ** 31, 0);
  expect(starved.run("print([str(n) for n in range(1000)])").state).not.toBe("returned");
});
