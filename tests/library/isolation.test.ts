import { createPython, run } from "krait";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";

const ATTEMPT = `
import errno, os
def attempt(*sources):
    results = []
    for source in sources:
        try: results.append(eval(source))
        except OSError as error: results.append(errno.errorcode[error.errno])
    return results`;

/** Checks what each expression gives, or the name of its error. */
async function expectResults(options: object, expected: Record<string, unknown>) {
  const py = await createPython(options);
  await py.run(ATTEMPT);
  const results = (await py.call("attempt", ...Object.keys(expected))) as unknown[];
  py.dispose();
  expect(Object.fromEntries(Object.keys(expected).map((source, index) => [source, results[index]]))).toEqual(expected);
}

/** A folder to mount, beside a file that must stay out of reach. */
function folders() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "krait mount é ")));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const host = join(root, "shared");
  fs.mkdirSync(join(host, "inner"), { recursive: true });
  fs.writeFileSync(join(root, "secret"), "secret");
  fs.writeFileSync(join(host, "inner/a"), "a", { mode: 0o644 });
  const links = {
    up: "..",
    near: "../secret",
    far: join(root, "secret"),
    new: "../new",
    good: "inner/a",
    loop: "loop",
  };
  for (const [name, target] of Object.entries({ ...links, own: join(host, "inner") }))
    fs.symlinkSync(target, join(host, name));
  return { root, host };
}

test("a script sees no file, variable or process of the host's", () =>
  expectResults(
    {},
    {
      "sorted(os.listdir('/'))": ["dev", "tmp"],
      [`open(${JSON.stringify(import.meta.filename)})`]: "ENOENT",
      "open('/lib/python3.14/../../tmp')": "EACCES",
      "dict(os.environ)": {},
      "os.getpid()": 1,
      "os.fstat(3)": "EBADF",
    },
  ));

test("interpreters share neither files nor variables", async () => {
  await run("import os, builtins\nopen('/tmp/a', 'w')\nos.environ['KRAIT_SHARED'] = builtins.mark = '1'");
  const seen = await run("import os, builtins\nos.listdir('/tmp'), dict(os.environ), hasattr(builtins, 'mark')");
  expect([seen, process.env.KRAIT_SHARED]).toEqual([[[], {}, false], undefined]);
});

test("files in memory behave as real ones do", () =>
  expectResults(
    { files: { "/d/a": "abc", "/d/é/b": "" } },
    {
      "sorted(os.listdir('/d'))": ["a", "é"],
      "os.chdir('/d/é') or (os.getcwd(), open('../a').read())": ["/d/é", "abc"],
      "os.rename('/d/é', '/d/e') or os.getcwd()": "/d/e",
      "os.rename('/d', '/d/e/d')": "EINVAL",
      "os.rename('/d/a', '/d/e')": "EISDIR",
      "os.rename('/tmp', '/d/e')": "ENOTEMPTY",
      "os.rmdir('/d')": "ENOTEMPTY",
      "os.mkdir('/d/a/x')": "ENOTDIR",
      "open('/d/a/')": "ENOTDIR",
      "open('/d/a', 'x')": "EEXIST",
      "open('/d/' + 'n' * 256, 'w')": "ENAMETOOLONG",
      "os.link('/d/a', '/d/h') or open('/d/h', 'a').write('d')": 1,
      "open('/d/a').read(), os.stat('/d/a').st_nlink": ["abcd", 2],
      "os.truncate('/d/a', 3) or os.truncate('/d/a', 5) or open('/d/a').read()": "abc\0\0",
      "os.truncate('/d/a', 10**12)": "EFBIG",
      "[file := open('/d/h'), os.remove('/d/h'), os.remove('/d/a'), file.read(2)][-1]": "ab",
      "os.symlink('e/b', '/d/s') or os.path.realpath('/d/s')": "/d/e/b",
      "os.symlink('o', '/d/o') or open('/d/o')": "ELOOP",
      "os.chmod('b', 0o444) or open('b', 'w')": "EACCES",
      "__import__('shutil').rmtree('/d') or os.path.exists('/d')": false,
      "os.getcwd()": "ENOENT",
      "open(os.devnull, 'w').write('ab'), open(os.devnull).read()": [2, ""],
    },
  ));

describe("a mount", () => {
  test.each([false, true])("cannot be left, with writable %s", async (writable) => {
    const { root, host } = folders();
    await expectResults(
      { mounts: [{ host, guest: "/a/m", writable }] },
      {
        "os.listdir('/a/m/..')": ["m"],
        "open('/a/m/good').read() + open('/a/m/own/a').read() + open('/a/m/up/m/inner/../good').read()": "aaa",
        "os.readlink('/a/m/own')": "/a/m/inner",
        "open('/a/m/../secret')": "ENOENT",
        "open('/a/m/up/secret')": "ENOENT",
        "open('/a/m/near')": "ENOENT",
        "open('/a/m/far')": "ENOENT",
        "open('/a/m/far', 'w')": "ENOENT",
        "os.chmod('/a/m/near', 0)": "ENOENT",
        "open('/a/m/loop')": "ELOOP",
        "os.open('../secret', 0, dir_fd=os.open('/a/m', 0))": "ENOENT",
        "os.chdir('/a/m/inner') or (os.getcwd(), os.listdir('../..'))": ["/a/m/inner", ["m"]],
        "open('/a/m/new', 'w').write('x') and sorted(os.listdir('/a'))": ["m", "new"],
        "os.rename('/a', '/b')": "EBUSY",
        "os.rename('/a/m/inner/a', '/tmp/a')": "EXDEV",
        "os.link('/a/m/inner/a', '/tmp/a')": "EXDEV",
      },
    );
    expect(fs.readdirSync(root).sort()).toEqual(["secret", "shared"]);
  });

  test("that is read-only refuses every change", async () => {
    const { host } = folders();
    const before = fs.statSync(join(host, "inner/a"));
    const changes = [
      ...[
        "open(A, 'w')",
        "open(A, 'r+')",
        "open('/m/b', 'x')",
        "os.open(A, os.O_TRUNC)",
        "os.open('/m/b', os.O_CREAT)",
      ],
      ...["os.remove(A)", "os.rename(A, '/m/b')", "os.link(A, '/m/b')", "os.symlink(A, '/m/b')", "os.mkdir('/m/b')"],
      ...["os.rmdir('/m/inner')", "os.chmod(A, 0)", "os.utime(A)", "os.truncate(A, 0)"],
      ...["os.chmod(os.open(A, 0), 0)", "os.utime(os.open(A, 0))"],
    ];
    const expected = changes.map((change) => [change.replace(/\bA\b/, "'/m/inner/a'"), "EROFS"]);
    await expectResults({ mounts: [{ host, guest: "/m" }] }, Object.fromEntries(expected));
    expect(fs.statSync(join(host, "inner/a"))).toEqual(before);
  });

  test("that is writable takes files, but no links and no special permissions", async () => {
    const { host } = folders();
    execFileSync("mkfifo", [join(host, "pipe")]);
    await expectResults(
      { mounts: [{ host, guest: "/m", writable: true }] },
      {
        "os.mkdir('/m/d') or open('/m/d/b', 'w').write('b')": 1,
        "os.rename('/m/d/b', '/m/c') or os.chmod('/m/c', 0o4750)": null,
        "os.symlink('..', '/m/s')": "EPERM",
        "os.link('/m/near', '/m/s')": "EPERM",
        "open('/m/pipe')": "EACCES",
        "os.rmdir('/m')": "EBUSY",
        "[os.open('/m/c', 0) for _ in range(1000)]": "EMFILE",
      },
    );
    expect([fs.readFileSync(join(host, "c"), "utf8"), fs.statSync(join(host, "c")).mode & 0o7777]).toEqual([
      "b",
      0o750,
    ]);
  });

  test("that cannot be made is refused by name", async () => {
    const { host } = folders();
    await expect(createPython({ mounts: [{ host: join(host, "none"), guest: "/m" }] })).rejects.toThrow("none");
    await expect(createPython({ mounts: [{ host, guest: "m" }] })).rejects.toThrow("must start with /");
  });
});

describe("forged code is checked before it runs", () => {
  const SETUP = `
import _runtime, _system, marshal, types
def f(a): return a
good = f.__code__
bad = good.replace(co_code=good.co_code[:-1] + b"\\x7c")
class Shifty(bytes):
    def __buffer__(self, flags): return memoryview(good.co_code)
def outer(): return lambda a: a
`;

  test.each([
    "bad",
    "marshal.loads(marshal.dumps(bad))",
    "marshal.loads(marshal.dumps(good).replace(good.co_code, bad.co_code))",
    "_runtime.make_code(_runtime.code_fields(bad))",
    "_runtime.make_code(tuple(Shifty(x) if x == bad.co_code else x for x in _runtime.code_fields(bad)))",
    "_system.load_report(marshal.dumps(bad))",
    "types.FunctionType(outer.__code__.replace(co_consts=(bad,) * len(outer.__code__.co_consts)), {})().__code__",
  ])("%s", async (code) => {
    const error = await run(`${SETUP}types.FunctionType(${code}, {})(1)`).then(expect.unreachable, (error) => error);
    expect(error.message).toMatch(/is malformed|code objects is disallowed|wrong type/);
  });
});

test("gc shows nothing that a native keeps to itself", async () => {
  const source = `
import atexit, gc
def f(): pass
old = f.__code__
f.__code__ = (lambda: 1).__code__
atexit.register(f)
own = [old]
def lists_with(item): return [each for each in gc.get_referrers(item) if type(each) in (list, tuple)]
found = [each for each in gc.get_objects() if type(each) is list and each and type(each[0]) is tuple and f in each[0]]
[each is own for each in lists_with(old) if type(each) is list], [each for each in gc.get_referents(f) if each == own], found`;
  expect(await run(source)).toEqual([[true], [], []]);
});

test("a host object gives no fuel back, whatever it is asked", async () => {
  const source = "import _host\nwhile True: _host.HostObject(('inflate', 15, None)).run(b'x', 0, 'all', 'many')";
  await expect(run(source, { limits: { maxSteps: 50_000, timeoutMs: Infinity } })).rejects.toMatchObject({
    kind: "steps",
  });
});

test("decompressing spends fuel even if nothing comes out", async () => {
  const source = "import zlib\nzlib.decompressobj(-15).decompress(b'\\0\\0\\0\\xff\\xff' * 100_000)";
  await expect(run(source, { limits: { maxSteps: 50_000, timeoutMs: Infinity } })).rejects.toMatchObject({
    kind: "steps",
  });
});
