import fc from "fast-check";
import * as release from "krait";
import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import { afterEach, beforeEach, describe, expect, test } from "vitest";

// The debug build checks every reference count when an interpreter is disposed of.
const debug = createRequire(import.meta.url)("../../build/debug/index.js");

describe.each([
  ["release", release],
  ["debug", debug],
])("values on the %s build", (_, { createPython }) => {
  let py;
  beforeEach(async () => {
    py = await createPython({ modules: { host: { same: (value) => value, all: (...values) => values } } });
    py.runSync("import host\ndef same(value): return value\ndef through(value): return host.same(value)");
  });
  afterEach(() => py.dispose());

  test.each([
    ["None", null],
    ["True", true],
    ["'aé€😀\\ud800\\0'", "aé€😀\ud800\0"],
    ["'é' * 20000", "é".repeat(20000)],
    ["2**31", 2 ** 31],
    ["-(2**53 - 1)", -Number.MAX_SAFE_INTEGER],
    ["2**53", 2n ** 53n],
    ["-10**5000", -(10n ** 5000n)],
    ["[2.0, -0.0, float('nan'), -1e999]", [2, -0, NaN, -Infinity]],
    ["b'\\0\\xff', bytearray(b'a')", [Uint8Array.of(0, 255), Uint8Array.of(97)]],
    ["[(1,), (), {2}, frozenset()]", [[1], [], new Set([2]), new Set()]],
    ["{'a': {}}", { a: {} }],
    ["{'a': 1, 2: 3}", new Map<unknown, number>().set("a", 1).set(2, 3)],
    ["{'then': 1}", { then: 1 }],
    ["d = {'a': 1, 'b': 2, 'c': 3}; del d['a']; d", { b: 2, c: 3 }],
    ["import collections as c; c.Counter('aa'), c.namedtuple('P', 'x')(1)", [{ a: 2 }, [1]]],
    ["import enum; enum.IntEnum('E', 'a').a, enum.StrEnum('S', 'b').b", [1, "b"]],
    ["import datetime as d; d.datetime(1969, 7, 20, 20, 17, 0, 999999, d.UTC)", new Date("1969-07-20T20:17:00.999Z")],
    ["import datetime as d; d.datetime(2020, 1, 2, 3)", new Date(2020, 0, 2, 3)],
  ])("%s comes out", (code, expected) => {
    expect(py.runSync(code)).toStrictEqual(expected);
  });

  class Account {
    id = 7;
    close = () => 0;
    get secret() {
      return 1;
    }
  }

  test.each([
    [undefined, "None"],
    [3, "3"],
    [2 ** 40, "1099511627776"],
    [2 ** 53, "9007199254740992.0"],
    [-0, "-0.0"],
    [-(2n ** 70n), "-1180591620717411303424"],
    ["😀\ud800", "'😀\\ud800'"],
    [Buffer.from("ab"), "b'ab'"],
    [new Set([[1, new Set([2])]]), "{(1, frozenset({2}))}"],
    [new Map([[[1], [2]]]), "{(1,): [2]}"],
    [Object.assign(Object.create(null), { a: 1 }), "{'a': 1}"],
    [new Account(), "{'id': 7}"],
    [new Date(1500), "datetime.datetime(1970, 1, 1, 0, 0, 1, 500000, tzinfo=datetime.timezone.utc)"],
    [runInNewContext("({ a: [new Map([[1, new Uint8Array(1)]])] })"), "{'a': [{1: b'\\x00'}]}"],
  ])("%o goes in", (value, expected) => {
    expect(py.callSync("repr", value)).toBe(expected);
  });

  test("anything else is a TypeError", async () => {
    const others = [Symbol("s"), /a/, Promise.resolve(), new WeakMap(), new Error("e"), new Float32Array(1)];
    for (const value of [...others, new ArrayBuffer(1), new Date(NaN), new URL("a:b"), Object(1), [].values()]) {
      await expect(py.call("same", [{ value }])).rejects.toThrow(TypeError);
    }
    py.globals.set("bad", () => Symbol("s"));
    expect(() => py.runSync("bad()")).toThrow(expect.objectContaining({ type: "TypeError" }));
  });

  test("any data survives the trip, and one through a host function", () => {
    const text = fc.oneof(fc.string(), fc.string({ unit: "binary", maxLength: 200, size: "max" }));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { depthSize: "small" },
        ...[fc.constant(null), fc.boolean(), fc.double(), fc.maxSafeInteger(), text, fc.uint8Array()],
        fc.bigInt({ min: 2n ** 53n }),
        fc.date({ min: new Date("0001-01-02"), max: new Date("9999-12-30"), noInvalidDate: true }),
        fc.array(tie("value")),
        fc.dictionary(text, tie("value"), { noNullPrototype: true }),
        fc.uniqueArray(text).map((items) => new Set(items)),
        fc.array(fc.tuple(fc.integer(), tie("value")), { minLength: 1 }).map((pairs) => new Map(pairs)),
      ),
    }));
    fc.assert(
      fc.property(value, (given) => void expect(py.callSync("through", given)).toEqual(given)),
      { seed: 5, numRuns: 500 },
    );
  });

  test("shared and cyclic structure is kept", () => {
    const shared = { list: [] as unknown[] };
    shared.list.push(shared, new Map([[1, shared]]));
    expect(py.runSync("a is b is a['list'][0] is a['list'][1][1]", { inputs: { a: shared, b: shared } })).toBe(true);
    const [first, second] = py.runSync("host.all(a, a)");
    expect(first).toBe(second);
    expect(first.list[1].get(1)).toBe(first);
    const doubled = py.runSync("x = []\nfor _ in range(100): x = [x, x]\nx");
    expect(doubled[0]).toBe(doubled[1]);
    expect(py.runSync("x[0] is x[1]", { inputs: { x: doubled } })).toBe(true);
    expect(py.callSync("len", Array(10_000).fill("x".repeat(1e6)))).toBe(10_000);
  });

  test("records with the same keys stay apart", () => {
    const records = [0, 1, 2, 3].flatMap((id) => [{ id, next: { id: -1, next: null } }, { id, other: id }, {}]);
    records[6].next = records[3];
    expect(py.callSync("same", records)).toStrictEqual(records);
    const changed = "r[3]['new'] = 1\ndel r[6]['id']\n[list(each) for each in r[3::3]]";
    expect(py.runSync(changed, { inputs: { r: records } })).toEqual([["id", "next", "new"], ["next"], ["id", "next"]]);
  });

  test("depth is no obstacle", () => {
    let nested: unknown[] = [];
    for (let depth = 0; depth < 200_000; depth++) nested = [nested];
    let depth = 0;
    for (nested = py.callSync("same", nested); nested.length; nested = nested[0] as unknown[]) depth++;
    expect(depth).toBe(200_000);
  });

  test("__proto__ stays data, and a callable then makes a Map", async () => {
    const object = await py.run("{'__proto__': {'polluted': 1}}");
    expect(Object.getPrototypeOf(object)).toBe(Object.prototype);
    expect(py.callSync("repr", object)).toBe("{'__proto__': {'polluted': 1}}");
    expect(await py.run("{'then': print}")).toBeInstanceOf(Map);
  });

  test("a dataclass instance is a plain object", () => {
    const node = py.runSync(`
      import dataclasses, typing
      @dataclasses.dataclass(slots=True)
      class Node:
          kind: typing.ClassVar[int] = 1
          name: str
          next: object = None
      node = Node("a"); node.next = node
      node`);
    expect(Object.keys(node)).toEqual(["name", "next"]);
    expect(node.next).toBe(node);
    expect(py.runSync("Node")("b")).toStrictEqual({ name: "b", next: null });
  });

  test("a container that changes on its way out is an error", () => {
    const code = `
      import dataclasses
      @dataclasses.dataclass
      class Thief:
          loot: int
          def __getattribute__(self, name): return items.clear()
      items = [Thief(1), [2], [3]]
      items`;
    expect(() => py.runSync(code)).toThrow(/changed size/);
  });

  test("other objects are handles, which using releases", async () => {
    py.runSync("gone = []\nclass Thing:\n  def __del__(self): gone.append(1)");
    let kept;
    {
      using thing = py.runSync("Thing()");
      kept = thing;
      expect({ ...thing }).toEqual({ type: "Thing" });
      expect(py.runSync("isinstance(a, Thing) and a is b", { inputs: { a: thing, b: thing } })).toBe(true);
      using other = await createPython();
      expect(() => other.globals.set("x", thing)).toThrow(/another interpreter/);
      expect(py.runSync("del a, b\nlen(gone)")).toBe(0);
    }
    expect(py.runSync("len(gone)")).toBe(1);
    expect(() => py.callSync("same", kept)).toThrow(/released/);
  });

  test("functions keep their identity, and show Python nothing", () => {
    const secretive = Object.assign(() => 1, { key: "secret" });
    expect(py.callSync("same", secretive)).toBe(secretive);
    expect(py.runSync("f is same", { inputs: { f: py.globals.get("same") } })).toBe(true);
    const reached = "[n for n in ('key', 'name', 'call', 'constructor', '__proto__', '__dict__') if hasattr(f, n)]";
    expect(py.runSync(reached, { inputs: { f: secretive } })).toEqual([]);
    expect(py.runSync("host.all(1, b=2), host.all(*range(20))[-1], repr(host.all)")).toEqual([
      [1, { b: 2 }],
      19,
      "<host function all>",
    ]);
  });

  test("errors, callbacks and waits leave no reference behind", async () => {
    py.globals.set("apply", async (callback, value) => await callback(value));
    py.globals.set("fail", () => Promise.reject(new Error("no")));
    py.runSync("def down(n): return apply(down, n - 1) if n else fail()");
    await expect(py.call("down", 3)).rejects.toThrow("no");
    await expect(py.run("while True: apply(same, [1])", { limits: { timeoutMs: 30 } })).rejects.toThrow(/time limit/);
    expect(await py.run("await apply(same, 'x')")).toBe("x");
    py.fork().dispose();
  });
});
