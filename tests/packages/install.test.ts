import { createPython, run } from "krait";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ENVIRONMENT } from "../../host/packages/markers.ts";
import { runKrait } from "../run-krait.ts";
import { contentsOf, serve, serveIndex, sha256, temporaryFolder, type TestWheel, wheel } from "./wheels.ts";

const LIST = "import importlib.metadata as m\nsorted(f'{each.name} {each.version}' for each in m.distributions())";
const RECORD = "a-1.dist-info/RECORD";
const PLATFORM = "cp314-cp314-manylinux_2_17_x86_64";

async function installed(wheels: TestWheel[], packages: (string | Uint8Array)[], format?: "json") {
  return run(LIST, { packages, packageIndex: (await serveIndex(wheels, format)).url });
}

describe("the option packages", () => {
  test.each([undefined, "json"] as const)("follows dependencies, extras and markers (%s)", async (format) => {
    const needs = ["Some.Lib (<2)", 'old; python_version < "3.9"', 'fast; extra == "Go_Fast"', 'docs; extra == "docs"'];
    const wheels = [
      wheel("app 1.0", { needs }),
      ...["some_lib 1.9", "some_lib 1.10", "some_lib 2.0", "fast 3"].map((title) => wheel(title)),
    ];
    expect(await installed(wheels, ["APP[go-fast]"], format)).toEqual(["app 1.0", "fast 3", "some_lib 1.10"]);
  });

  test("passes over prereleases, yanked releases and other Pythons, unless they are named", async () => {
    const wheels = [
      wheel("a 1"),
      { ...wheel("a 2"), attributes: "data-yanked" },
      { ...wheel("a 3"), attributes: 'data-requires-python="&gt;=3.15"' },
      wheel("a 4rc1"),
      wheel("a 5", { tag: "py2-none-any" }),
    ];
    const chosen = await Promise.all(["a", "a==2", "a>=1.0a1", "a>3"].map((each) => installed(wheels, [each])));
    expect(chosen.flat()).toEqual(["a 1", "a 2", "a 4rc1", "a 4rc1"]);
  });

  test("backs up to versions that fit together, and past those that do not matter", async () => {
    const wheels = [
      ...[wheel("a 2", { needs: ["c>=2"] }), wheel("a 1", { needs: ["c", "a"] }), wheel("b 1", { needs: ["c<2"] })],
      ...["c 1", "c 2", "other 1", "other 2"].map((title) => wheel(title)),
    ];
    const { url, downloads } = await serveIndex(wheels);
    expect(await run(LIST, { packages: ["a", "other", "b"], packageIndex: url })).toEqual([
      "a 1",
      "b 1",
      "c 1",
      "other 2",
    ]);
    expect(downloads).not.toContain("other-1-py3-none-any.whl");
    await expect(installed(wheels, ["a==2", "b"])).rejects.toThrow(
      "no version of c satisfies c>=2 (for a 2) and c<2 (for b 1)",
    );
  });

  test("takes bytes, files and URLs, reports progress, and lasts into forks and snapshots", async () => {
    const files = { "a-1.data/purelib/a.py": "x = 1", "a-1.data/scripts/a": "" };
    const [first, second, third] = [wheel("a 1", { files, needs: ["b"] }), wheel("b 1"), wheel("c 1")];
    const path = join(temporaryFolder(), second.filename);
    writeFileSync(path, second.bytes);
    const { origin, url } = await serveIndex([third]);
    const seen = [];
    const packages = [first.bytes, path, `${origin}/files/${third.filename}#sha256=${sha256(third.bytes)}`];
    using py = await createPython({ packages, packageIndex: url, onPackageProgress: (each) => seen.push(each) });
    expect(seen.at(-1)).toEqual({ name: third.filename, received: third.bytes.length, size: third.bytes.length });
    const check = "import a, b, c; a.x, b.version, c.__file__";
    const expected = [1, "1", "/site-packages/c/__init__.py"];
    expect([await py.fork().run(check), await run(check, { snapshot: py.snapshot() })]).toEqual([expected, expected]);
  });

  test("uses a platform wheel's Python files, and refuses by name one that cannot do without the rest", async () => {
    const optional = "try: from . import _fast\nexcept ImportError: _fast = None";
    const wheels = [
      wheel("soft 1", {
        tag: PLATFORM,
        files: { "soft/__init__.py": optional, "soft/_fast.so": "", "_soft.py": "1 / 0" },
      }),
      wheel("hard 1", { tag: PLATFORM, files: { "hard/__init__.py": "from ._fast import *", "hard/_fast.so": "" } }),
      wheel("bare 1", { tag: PLATFORM, files: { "bare.so": "" } }),
      wheel("app 1", { needs: ["hard"] }),
    ];
    expect(await installed(wheels, ["soft"])).toEqual(["soft 1"]);
    await expect(installed(wheels, ["app"])).rejects.toThrow(
      /^hard 1 needs its C extension.*No module named 'hard._fast'/,
    );
    await expect(installed(wheels, ["bare"])).rejects.toThrow("bare 1 needs its C extension");
  });

  test.each([
    ["has the wrong hash", { ...wheel("a 1"), hash: "00" }, "a"],
    ["has the wrong hash", wheel("a 1"), "a==1 --hash=sha256:00"],
    ["a/__init__.py does not match its RECORD", wheel("a 1", { unrecorded: { "a/__init__.py": "changed" } }), "a"],
    ["a-1.data/x does not match its RECORD", wheel("a 1", { unrecorded: { "a-1.data/x": "" } }), "a"],
    ["b.py is in its RECORD, but is missing", wheel("a 1", { unrecorded: { [RECORD]: "b.py,sha256=00,1\n" } }), "a"],
    ["does not match its RECORD", wheel("a 1", { unrecorded: { [RECORD]: "a/__init__.py,sha256-=00,1\n" } }), "a"],
    ["is not a wheel", { ...wheel("a 1"), bytes: Buffer.from("nonsense") }, "a"],
    ["has no package named b (for a 1)", wheel("a 1", { needs: ["b"] }), "a"],
    ["give that wheel as well", wheel("a 1", { needs: ["b @ file:///b.whl"] }), "a"],
    ["a has no wheel, and", { ...wheel("a 1"), filename: "a-1.tar.gz" }, "a"],
    ["is neither a requirement nor a wheel", wheel("a 1"), "a >> 1"],
    ["is not a valid marker", wheel("a 1"), "a; colour == 'red'"],
    ...["../b.py", "/b.py", "a/../../b.py", "a\\..\\..\\b.py", "C:/b.py"].map(
      (path) => ["would lie outside its folder", wheel("a 1", { files: { [path]: "" } }), "a"] as const,
    ),
  ])("refuses with '%s'", async (message, offered, requirement) => {
    await expect(installed([offered], [requirement])).rejects.toThrow(message);
  });

  test("sends the index's password only to the index, and never shows it", async () => {
    const { bytes, filename } = wheel("a 1");
    const seen = [];
    const files = await serve(({ headers }, response) => (seen.push(headers.authorization), response.end(bytes)));
    const index = await serve(({ headers, url }, response) => {
      seen.push(headers.authorization);
      response.writeHead(url === "/a/" ? 200 : 500).end(`<a href="${files}/${filename}">`);
    });
    const packageIndex = index.replace("//", "//me:s%40cret@");
    expect(await run(LIST, { packages: ["a"], packageIndex })).toEqual(["a 1"]);
    expect(seen).toEqual([`Basic ${btoa("me:s@cret")}`, undefined]);
    await expect(run("", { packages: ["b"], packageIndex })).rejects.toThrow(
      `cannot download ${index}/b/: HTTP status 500`,
    );
  });

  test("markers see what the interpreter reports", async () => {
    const reported = await run(`
      import os, platform as p, sys
      dict(
          implementation_name=sys.implementation.name,
          implementation_version="%d.%d.%d" % sys.implementation.version[:3],
          os_name=os.name, sys_platform=sys.platform, python_full_version=p.python_version(),
          python_version="%d.%d" % sys.version_info[:2],
          **{f"platform_{name}": getattr(p, name)() for name in "machine python_implementation release system version".split()},
      )`);
    expect(reported).toEqual(ENVIRONMENT);
  });
});

describe("krait install", () => {
  async function setUp(wheels: TestWheel[]) {
    const root = temporaryFolder();
    const folder = join(root, "data/packages");
    const env = {
      KRAIT_PACKAGES: folder,
      KRAIT_INDEX_URL: (await serveIndex(wheels)).url,
      KRAIT_CACHE: temporaryFolder(),
    };
    return { root, folder, krait: (...args: string[]) => runKrait(args, { env, cwd: root, build: "release" }) };
  }

  test("installs, keeps, upgrades and removes", async () => {
    const old = wheel("a 1", { files: { "a/__init__.py": "version = 1", "a/gone/x.py": "" } });
    const { root, folder, krait } = await setUp([old, wheel("a 2"), wheel("a 3"), wheel("b 1", { needs: ["a<3"] })]);
    writeFileSync(
      join(root, "needs.txt"),
      `\ufeff# pinned\r\na==1 \\\r\n  --hash=sha256:${sha256(old.bytes)}\r\nb # too\r\n`,
    );
    expect(await krait("install", "-r", "needs.txt")).toEqual({
      status: 0,
      stderr: "Downloading a-1-py3-none-any.whl (1 kB)\nDownloading b-1-py3-none-any.whl (1 kB)\n",
      stdout: `Installed a 1, b 1 in ${folder}\n`,
    });
    expect((await krait("install", "a")).stdout).toBe(`Already installed in ${folder}\n`);
    expect((await krait("install", "-U", "a")).stdout).toBe(`Installed a 2 in ${folder}\n`);
    expect(Object.keys(contentsOf(join(folder, "a")))).toEqual(["__init__.py"]);
    expect((await krait("-c", "import a; print(a.version)")).stdout).toBe("2\n");
    for (const option of ["-s", "--sandbox"])
      expect((await krait(option, "-c", "import a")).stderr).toContain("No module named 'a'");
    expect((await krait("uninstall", "a", "B")).status).toBe(0);
    expect(contentsOf(folder)).toEqual({});
  });

  test("a failure changes nothing, however late it comes", async () => {
    const { root, folder, krait } = await setUp([
      ...["a 1", "a 2", "linked 1"].map((title) => wheel(title)),
      wheel("clash 1", { needs: ["a==2"], files: { "new/x.py": "", "mine.py": "theirs" } }),
      wheel("late 1", { files: { "late/x.py": "", "late/x.py/y.py": "" } }),
      wheel("hard 1", { tag: PLATFORM, files: { "hard.py": "import a, _hard", "_hard.so": "" } }),
    ]);
    expect(await krait("install", "late")).toMatchObject({ status: 1 });
    expect(contentsOf(root)).toEqual({});
    await krait("install", "a==1");
    writeFileSync(join(folder, "mine.py"), "mine");
    mkdirSync(join(root, "outside"));
    symlinkSync(join(root, "outside"), join(folder, "linked"));
    const before = contentsOf(root);
    const failures = { clash: "mine.py is in the way", linked: "is a link", hard: "No module named '_hard'" };
    for (const [name, message] of Object.entries(failures)) {
      expect(await krait("install", name)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
      expect(contentsOf(root)).toEqual(before);
    }
  });
});
