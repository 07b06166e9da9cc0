// Each row of the table in docs/limits.md, with the limit and the error that the row states.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { zipSync } from "fflate";
import { createPython, run } from "krait";
import { expect, test } from "vitest";
import { Meter } from "../../host/builtins/meter.ts";
import { loadAssets } from "../../host/node/assets.ts";
import { runWith } from "../../tools/stress/programs.ts";
import { serve, serveIndex, temporaryFolder, wheel } from "../packages/wheels.ts";
import { commandPath } from "../run-krait.ts";

const MEBIBYTE = 1 << 20;
const LARGEST_OBJECT = 2 ** 31 - MEBIBYTE;
/** A refusal must be cheap. Steps stand for time, since they do not depend on the machine. */
const limits = { maxMemoryBytes: 128 * MEBIBYTE, maxSteps: 30_000_000, timeoutMs: Infinity };

const table = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8").split("## Fixed limits")[1];
const ROWS = [...table.matchAll(/^\| (.*?) +\| (.*?) +\| (.*?) +\|$/gm)].slice(2).map(([, what, limit, past]) => ({
  what,
  limit: Number(/^[\d,]*/.exec(limit)![0].replaceAll(",", "")),
  error: [...past.matchAll(/`(?:csv\.)?(\w+)`/g)].map(([, name]) => name).join(" "),
}));

const PRELUDE = `
import ast, csv, errno, functools, gc, json, marshal, os, pickle, pyexpat, re

def wrap(count, outer, inner):
    return functools.reduce(lambda value, _: outer(value), range(count), inner)

def blocks(count, heading):
    return "".join(" " * level + heading + "\\n" for level in range(count)) + " " * count + "pass"

def xml(declarations, text=""):
    pyexpat.ParserCreate().Parse(f"<!DOCTYPE a [{declarations}]><a>{text}</a>", True)

def entities(count, copies, text):
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * copies}">' for n in range(1, count))
    xml(f'<!ENTITY e1 "{text}">{chain}', f"&e{count};")

def links(count):
    for n in range(count): os.symlink(f"/tmp/{count}.{n - 1}" if n else "/dev/null", f"/tmp/{count}.{n}")
    os.stat(f"/tmp/{count}.{count - 1}")

def opening(count, path):
    opened = []
    try:
        for _ in range(count): opened.append(os.open(path, os.O_RDONLY))
    finally:
        for each in opened: os.close(each)

def outcome(source, n):
    try:
        eval(source, globals() | {"n": n})
    except OSError as error:
        return f"OSError {errno.errorcode[error.errno]}"
    except Exception as error:
        return type(error).__name__
`;

/** An `n` at the limit is accepted, and the next is not. */
const EXACT: Record<string, string> = {
  "Brackets inside each other": "eval('(' * n + ')' * n)",
  "Levels of indentation": "exec(blocks(n, 'if n:'))",
  "Loops, `try` and `with` inside each other": "exec(blocks(n, 'while 0:'))",
  "f-strings inside each other": `eval("f'{" * n + "1" + "}'" * n)`,
  "Fields inside each other in an f-string": `eval("f'" + "{1:" * n + "}" * n + "'")`,
  "Fields inside each other for `str.format`": "('{0:' * n + '}' * n).format(1)",
  "Targets before the `*` of an assignment": "exec('a, ' * n + '*b = range(999)')",
  "Decimal digits of an `int`": "int('1' * n)",
  "The precision in a format": "format(float('inf'), f'.{n}f')",
  "Repeats in a regular expression": "re.compile('a{%d}' % n)",
  "Nesting in JSON": "json.loads('[' * n + ']' * n)",
  "Nesting in `marshal` data": "marshal.loads(b')\\1' * (n - 1) + b'N')",
  "Nesting of XML entities": "entities(n, 1, 'x')",
  "Nesting in an XML content model": "xml('<!ELEMENT a ' + '(' * n + 'b' + ')' * n + '>')",
  "Characters in a CSV field": "list(csv.reader(['x' * n]))",
  "Dimensions of a `memoryview`": "memoryview(b'x').cast('B', [1] * n)",
  "Objects passed to `gc.get_referrers`": "gc.get_referrers(*[os] * n)",
  "Open descriptors": "opening(n - 3, '/dev/null')",
  "A path": "os.stat('/' * (n - 3) + 'tmp')",
  "In a sandbox, a name in a path": "os.mkdir('/tmp/' + 'x' * n)",
  "In a sandbox, names in a path and in its links": "os.stat('/..' * n)",
  "In a sandbox, links on a path": "links(n)",
  "In a sandbox, open files of all mounts": "opening(n, '/mounted')",
};

const deepList = "wrap(n, lambda x: [x], 0)";
/** With an `n` that is accepted, and one that is not. */
const ROUGH: Record<string, [accepted: number, refused: number, ...sources: string[]]> = {
  "One object": [9, LARGEST_OBJECT + 1, "bytes(n)", "'x' * n", "[0] * (n // 8 + 1)", "1 << 8 * n", "'%*s' % (n, '')"],
  "Other nesting in source": [
    500,
    6001,
    "eval('-' * n + '1')",
    "eval('lambda: ' * n + '1')",
    "eval('1 ** ' * n + '1')",
  ],
  "The depth of an `ast` tree": [
    500,
    20_001,
    "ast.parse('1' + '+1' * n)",
    "compile(ast.Expression(wrap(n, lambda x: ast.UnaryOp(ast.Not(), x, lineno=1, col_offset=0), ast.parse('1').body[0].value)), '', 'eval')",
  ],
  "Variables and temporaries of one function": [9, 2 ** 24 + 1, "(lambda: 0).__code__.replace(co_stacksize=n)"],
  "Nesting in a regular expression": [100, 100_000, "re.compile('(' * n + ')' * n)"],
  "Nesting for `repr`, `==`, `hash` and `pickle`": [
    500,
    200_000,
    ...[
      `repr(${deepList})`,
      `${deepList} == ${deepList}`,
      "hash(wrap(n, lambda x: (x,), 0))",
      `pickle.dumps(${deepList})`,
    ],
  ],
  "What entities make of an XML document": [3, 12, "entities(n, 10, 'x' * 9999)"],
  "A file in memory": [9, LARGEST_OBJECT + 1, "open('/tmp/file', 'w').truncate(n)"],
};

const install = (...packages: (string | Uint8Array)[]) => run("1", { packages });

/** A zip file whose directory lists its one file many times. */
function repeatedInZip(size: number, count: number, claimedSize = size): Uint8Array {
  const zip = Buffer.from(zipSync({ a: new Uint8Array(size) }, { level: 0 }));
  const start = zip.readUInt32LE(zip.length - 6);
  const entry = zip.subarray(start, -22);
  entry.writeUInt32LE(claimedSize, 24);
  // The ending is in the 64-bit form, which has room for the count.
  const ending = Buffer.alloc(56 + 20);
  ending.writeUInt32LE(0x06064b50, 0);
  ending.writeUInt32LE(count, 32);
  ending.writeUInt32LE(start, 48);
  ending.writeUInt32LE(0x07064b50, 56);
  ending.writeUInt32LE(start + count * entry.length, 64);
  const last = zip.subarray(-22).fill(0xff, 8, 20);
  return Buffer.concat([zip.subarray(0, start), ...Array(count).fill(entry), ending, last]);
}

const OTHERS: Record<string, (limit: number, error: string) => unknown> = {
  "The heap"(limit, error) {
    const source =
      "print(len(bytes(1 << 20)))\ntry: bytes(9 << 20)\nexcept Exception as error: print(type(error).__name__)";
    const assets = loadAssets(dirname(commandPath("debug")));
    const { output } = runWith({ assets, jit: false }, source, { heapStart: limit * 2 ** 30 - 8 * MEBIBYTE });
    expect(output).toBe(`${MEBIBYTE}\n${error}\n`);
  },
  // Source that reaches it takes seconds to compile.
  "The working memory of one compilation"(_, error) {
    const meter = new Meter(() => 1, undefined);
    meter.progress(0, 1024 * MEBIBYTE);
    expect(() => meter.progress(0, 1)).toThrow(error);
  },
  async "A value from JavaScript"() {
    const value = new Uint8Array(LARGEST_OBJECT + 1);
    await expect(run("1", { inputs: { value } })).rejects.toThrow(
      new RangeError("this value is too large to pass to Python"),
    );
  },
  async "Nesting in a key from JavaScript"(limit) {
    const passing = (depth: number) => {
      const key = Array.from({ length: depth }).reduce((inner) => [inner], 0);
      return run("len(keys)", { inputs: { keys: new Set([key]) } });
    };
    expect(await passing(limit)).toBe(1);
    await expect(passing(limit + 1)).rejects.toThrow(TypeError);
  },
  async "A string for JavaScript"(_, error) {
    const lifted = { limits: { maxMemoryBytes: Infinity } };
    await expect(run("'x' * (512 << 20)", lifted)).rejects.toMatchObject({ type: error });
  },
  async "A download of a wheel or an index page"(limit) {
    const origin = await serve((_, response) =>
      response.writeHead(200, { "content-length": limit * MEBIBYTE + 1 }).write("<"),
    );
    await expect(run("1", { packages: ["a"], packageIndex: origin })).rejects.toThrow("larger than 512 MiB");
  },
  async "An unpacked wheel"(limit) {
    for (const claimedSize of [MEBIBYTE, 0])
      await expect(install(repeatedInZip(MEBIBYTE, limit + 1, claimedSize))).rejects.toThrow("more than 512 MiB");
  },
  async "Files in a wheel"(limit) {
    await expect(install(repeatedInZip(0, limit))).rejects.toThrow("needs one .dist-info");
    await expect(install(repeatedInZip(0, limit + 1))).rejects.toThrow("100,000 files");
  },
  async "Words and signs in a requirement's marker"(limit) {
    const needing = (depth: number) =>
      install(wheel("a 1", { needs: [`b; ${"(".repeat(depth)}os_name == "none"${")".repeat(depth)}`] }).bytes);
    expect(await needing(limit / 2 - 2)).toBe(1);
    await expect(needing(limit / 2 - 1)).rejects.toThrow("bad metadata");
  },
  async "Versions tried for one installation"() {
    // Ten packages each take one of nine places, and no two can have the same.
    const nine = Array.from({ length: 9 }, (_, index) => index + 1);
    const names = [0, ...nine].map((index) => `p${index}`);
    const needsOf = (name: string, place: number) =>
      names.filter((other) => other > name).map((other) => `${other}!=${place}`);
    const wheels = names.flatMap((name) =>
      nine.map((place) => wheel(`${name} ${place}`, { needs: needsOf(name, place) })),
    );
    const packageIndex = (await serveIndex(wheels)).url;
    await expect(run("1", { packages: names, packageIndex })).rejects.toThrow("after 5000 tries");
  },
};

test("the table and the tests have the same rows", () => {
  expect(ROWS.map(({ what }) => what).sort()).toEqual(Object.keys({ ...EXACT, ...ROUGH, ...OTHERS }).sort());
});

test.each(ROWS)("$what", async ({ what, limit, error }) => {
  if (what in OTHERS) return OTHERS[what](limit, error);
  const [accepted, refused, ...sources] = ROUGH[what] ?? [limit, limit + 1, EXACT[what]];
  using py = await createPython({ limits, mounts: [{ host: temporaryFolder(), guest: "/mounted" }] });
  await py.run(PRELUDE);
  for (const source of sources) {
    expect(await py.call("outcome", source, accepted), source).toBe(null);
    expect(await py.call("outcome", source, refused), source).toBe(error);
  }
});

test("pickles and XML elements are read at any depth", async () => {
  const source = `${PRELUDE}
xml("", "<b>" * 50_000 + "</b>" * 50_000)
len(pickle.loads(b"N" + b"\\x85" * 200_000 + b"."))`;
  expect(await run(source, { limits })).toBe(1);
});
