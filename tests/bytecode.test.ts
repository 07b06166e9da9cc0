// Krait's bytecode is its own, so CPython cannot supply the expected output of these.
import { describe, expect, test } from "vitest";
import { BUILDS, runKrait } from "./run-krait.ts";

const SPECIALIZING = `
import dis
def measure(items, extra):
    return len(items) + extra
dis.dis(measure, adaptive=True)
for _ in range(50):
    measure([1], 2)
print("--")
dis.dis(measure, adaptive=True)
print("--")
dis.dis(measure)
`;

const FORGING = `
import marshal, types
def add(left, right):
    return left + right + len("abc" * left)
code = add.__code__
def through_marshal(bytecode):
    data = marshal.dumps(code)
    assert data.count(code.co_code) == 1
    return marshal.loads(data.replace(code.co_code, bytecode))
def run(code):
    print(types.FunctionType(code, {})(1, 2))
`;

describe.each(BUILDS)("%s build", (build) => {
  test("dis shows instructions before and after they specialise", async () => {
    const { stdout, stderr, status } = await runKrait(["--no-jit", "-c", SPECIALIZING], { build });
    expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
    const [cold, warm, stored] = stdout.split("--\n");
    const names = (listing: string) => listing.match(/\b[A-Z]\w+/g);
    expect(names(cold)).toEqual(["RESUME", "LOAD_GLOBAL", "Call", "Binary", "Return"]);
    expect(cold).toMatch(/^ +4 +\d+ +LOAD_GLOBAL +%0, len$/m);
    expect(names(warm)).toEqual(["RESUME", "LoadBuiltinCached", "CallLength", "AddInt", "Return"]);
    expect(stored).toBe(cold);
  });

  test("runs sound code from replace and from marshal", async () => {
    const source = `${FORGING}run(code.replace(co_code=code.co_code))\nrun(through_marshal(code.co_code))`;
    expect(await runKrait(["-c", source], { build })).toEqual({ stdout: "6\n6\n", stderr: "", status: 0 });
  });

  test.each([
    ["no instructions", "code.replace(co_code=b'')"],
    ["an instruction cut short", "code.replace(co_code=code.co_code[:-1])"],
    ["missing constants", "code.replace(co_consts=())"],
    ["a name that is not a string", "code.replace(co_consts=(1,) * len(code.co_consts))"],
    ["a handler outside the code", "code.replace(co_exceptiontable=bytes([0, 1, 100, 0]))"],
    ["noise, from marshal", "through_marshal(b'\\xff' * len(code.co_code))"],
    ["a register outside the frame, from marshal", "through_marshal(code.co_code[:1] + b'\\x7e' + code.co_code[2:])"],
  ])("refuses code with %s", async (_, forgery) => {
    const { stdout, stderr, status } = await runKrait(["-c", `${FORGING}run(${forgery})`], { build });
    expect(stderr).toMatch(/\nSystemError: code object 'add' is malformed: .+\n$/);
    expect({ stdout, status }).toEqual({ stdout: "", status: 1 });
  });
});
