import { run } from "krait";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runKrait } from "../run-krait.ts";
import { temporaryFolder, wheel } from "./wheels.ts";

function setUp() {
  const [cwd, cache] = [temporaryFolder(), temporaryFolder()];
  const write = (source: string) => {
    writeFileSync(join(cwd, "cached.py"), source);
    utimesSync(join(cwd, "cached.py"), 1000, 1000);
  };
  const output = async (...options: string[]) => {
    const result = await runKrait([...options, "-c", "import cached"], {
      cwd,
      env: { KRAIT_CACHE: cache },
      build: "release",
    });
    return result.stdout + result.stderr;
  };
  const entries = () => readdirSync(cache).flatMap((name) => (name.endsWith(".krait") ? [join(cache, name)] : []));
  return { cwd, cache, write, output, entries };
}

test("a module is compiled once, and again when its source or the options change", async () => {
  const { cwd, write, output, entries } = setUp();
  write("print(1, __debug__)");
  expect([await output("-B"), await output("--mount", `${cwd}:/`), entries()]).toEqual(["1 True\n", "1 True\n", []]);
  await output();
  const { ino } = statSync(entries()[0]);
  expect([await output(), statSync(entries()[0]).ino]).toEqual(["1 True\n", ino]);
  write("print(2, __debug__)");
  expect([await output(), await output("-O")]).toEqual(["2 True\n", "2 False\n"]);
  expect(readdirSync(cwd)).toEqual(["cached.py"]);
});

test("a module gives its warnings once, and a script every time", async () => {
  const { cwd, cache, write, output } = setUp();
  write("1 is 1");
  expect([await output(), await output()]).toEqual([expect.stringContaining("SyntaxWarning"), ""]);
  const { stderr } = await runKrait([join(cwd, "cached.py")], { env: { KRAIT_CACHE: cache }, build: "release" });
  expect(stderr).toContain("SyntaxWarning");
});

test("a damaged entry is made again", async () => {
  const { write, output, entries } = setUp();
  write("print('right')");
  await output();
  const [path] = entries();
  const sound = readFileSync(path);
  const altered = Buffer.from(sound);
  altered.write("wrong", sound.lastIndexOf("right"));
  for (const damaged of [altered, sound.subarray(0, -3), Buffer.alloc(0), Buffer.alloc(sound.length, 255)]) {
    writeFileSync(path, damaged);
    expect([await output(), readFileSync(path)]).toEqual(["right\n", sound]);
  }
});

test("entries that have long been unused are removed, and nothing else is", async () => {
  const { cache, write, output } = setUp();
  for (const name of ["0123456789abcdef.krait", "notes.txt"]) {
    writeFileSync(join(cache, name), "");
    utimesSync(join(cache, name), 1000, 1000);
  }
  write("");
  await output();
  expect(readdirSync(cache).filter((name) => /^(0123456789|notes)/.test(name))).toEqual(["notes.txt"]);
});

test("in the library, a kept module costs as many steps as a new one, and never stands for another", async () => {
  const packagesOf = (value: number) => [
    wheel("a 1", { files: { "a.py": `x = ${value}\n${"y = [x, x]\n".repeat(900)}` } }).bytes,
  ];
  const printed = async (value: number) => {
    let output = "";
    const options = {
      packages: packagesOf(value),
      hashSeed: 1,
      limits: { maxSteps: 60_000 },
      stdout: (text) => (output += text),
    };
    await expect(run("import a\nfor i in range(10**9): print(a.x, i)", options)).rejects.toMatchObject({
      kind: "steps",
    });
    return output;
  };
  const first = await printed(1);
  expect(first).toMatch(/^1 \d+/);
  expect([await printed(1), await printed(2)]).toEqual([first, first.replace(/^1/gm, "2")]);
});
