import { expect, test } from "vitest";
import { runKrait } from "./run-krait.ts";

const env = { NODE_OPTIONS: `--import=${new URL("memory-probe.js", import.meta.url)}` };

// Each pass makes five objects, of which the node and its list form a cycle.
const CHURN = `
import os, sys

class Node:
    def __init__(self, number):
        self.links = [self]
        self.label = str(number)

def churn(passes, kept):
    for number in range(passes):
        node = Node(number)
        pair = (node, {"number": number})
        if kept is not None:
            kept.append(pair)

churn(int(sys.argv[1]) // 5, [] if "keep" in sys.argv else None)
os.write(1, b"size")
`;

async function memoryAfter(objects: number, ...options: string[]): Promise<number> {
  const { stderr, status } = await runKrait(["-c", CHURN, String(objects), ...options], { build: "release", env });
  expect({ stderr, status }).toEqual({ stderr: expect.stringMatching(/^\d+$/), status: 0 });
  return Number(stderr);
}

test(
  "makes 50 million short-lived objects, with cycles, in the memory of 2 million",
  { timeout: 120_000 },
  async () => {
    const short = await memoryAfter(2_000_000);
    expect(await memoryAfter(50_000_000)).toBeLessThanOrEqual(short * 1.25);
    // The measure does show objects that stay.
    expect(await memoryAfter(2_000_000, "keep")).toBeGreaterThan(short * 1.5);
  },
);

function exitWithCountChangedBy(change: number) {
  const source = `
import os
class Marker: pass
kept = [Marker()] * 3
os.write(1, f"count {id(kept[0])} ${change}".encode())
`;
  return runKrait(["-c", source], { build: "debug", env });
}

test("the debug build passes a program whose counts are right", async () => {
  expect(await exitWithCountChangedBy(0)).toMatchObject({ stderr: "", status: 0 });
});

test.each([1, -1])("the debug build fails a program with a count that is off by %i", async (change) => {
  const { stdout, stderr, status } = await exitWithCountChangedBy(change);
  const address = Number(stdout.split(" ")[1]).toString(16);
  expect(stderr).toMatch(new RegExp(`^Marker at 0x${address}[^\\d-]+${change}\\D*$`));
  expect(status).toBe(99);
});
