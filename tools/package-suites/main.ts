// Runs packages' own test suites under pytest on CPython and on Krait, and counts how many of CPython's passes Krait has.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chooseNames, fail, runCommand } from "../../bench/command.ts";

const USAGE = `usage: npm run package-suites -- --site DIR --sources DIR [name ...]
  --site DIR     the folder that holds the packages; see docs/packages.md
  --sources DIR  the folder that holds their unpacked source packages
CPython is python3.14 on PATH or $KRAIT_CPYTHON. Its outcomes are kept in build/package-suites/, beside Krait's.`;

/** What pytest is given, and for a large suite the step from one test that is run to the next. */
const SUITES: Record<string, [args: string, stride?: number]> = {
  attrs: ["tests --ignore tests/test_mypy.yml --hypothesis-seed=0 -p _hypothesis_pytestplugin", 3],
  click: ["tests"],
  jinja2: ["tests --ignore tests/test_async.py --ignore tests/test_async_filters.py"],
  markupsafe: ["tests"],
  mpmath: ["mpmath/tests --ignore mpmath/tests/test_visualization.py", 10],
  packaging: ["tests", 20],
  pygments: ["tests --ignore tests/contrast", 20],
  pyyaml: ["tests"],
  rich: ["tests"],
  sympy: ["sympy/core/tests/test_numbers.py sympy/polys/tests/test_densearith.py sympy/logic/tests/test_boolalg.py", 2],
};

/** A test that fails on Krait for one of these is not counted. */
const OUT_OF_SCOPE = /does not support processes|has no network sockets|cannot use C libraries/;
const OUTPUT = resolve("build/package-suites");

type Outcomes = Record<string, string | null>;

function runSuite(name: string, command: string[], cwd: string, site: string, path: string): void {
  const [args, stride = 1] = SUITES[name];
  const env = {
    PATH: process.env.PATH,
    HOME: OUTPUT,
    LANG: "C.UTF-8",
    PYTHONPATH: [site, import.meta.dirname].join(delimiter),
    PYTHONHASHSEED: "0",
    PYTHONPYCACHEPREFIX: join(OUTPUT, "compiled"),
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
    SUITE_STRIDE: String(stride),
    SUITE_OUTCOMES: path,
  };
  const common = "-m pytest -q --tb=short --continue-on-collection-errors -p outcomes -p no:cacheprovider";
  rmSync(path, { force: true });
  const result = spawnSync(command[0], [...command.slice(1), ...`${common} ${args}`.split(" ")], { cwd, env });
  if (!existsSync(path)) throw new Error(`${name} did not finish: ${String(result.error ?? result.stderr)}`);
}

function report(name: string, expected: Outcomes, actual: Outcomes): void {
  const reasonFor = (test: string): string => actual[test] ?? actual[test.split("::")[0]] ?? "";
  const passes = Object.keys(expected).filter((test) => expected[test] === null);
  const missed = passes.filter((test) => actual[test] !== null);
  const failed = missed.filter((test) => !OUT_OF_SCOPE.test(reasonFor(test)));
  const [passed, excluded] = [passes.length - missed.length, missed.length - failed.length];
  const share = ((100 * passed) / (passed + failed.length)).toFixed(1);
  console.log(`${name}: ${passed} of ${passed + failed.length} (${share}%), and ${excluded} not counted`);
  for (const test of failed) console.log(`  ${test}`);
  if (!passes.length) fail(`CPython passed nothing in ${name}`);
}

await runCommand(() => {
  const options = { site: { type: "string" }, sources: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!values.site || !values.sources) throw new Error(USAGE);
  const [site, sources] = [resolve(values.site), resolve(values.sources)];
  const folders = readdirSync(sources, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  mkdirSync(OUTPUT, { recursive: true });
  for (const name of chooseNames(Object.keys(SUITES), positionals)) {
    const folder = folders.find((entry) => entry.name.includes(`${name}-`));
    if (!folder) throw new Error(`${sources} has no source of ${name}`);
    const cwd = join(sources, folder.name);
    const [expected, actual] = ["cpython", "krait"].map((peer) => join(OUTPUT, `${folder.name}.${peer}.json`));
    if (!existsSync(expected)) runSuite(name, [process.env.KRAIT_CPYTHON || "python3.14"], cwd, site, expected);
    runSuite(name, [process.execPath, resolve("dist/krait.js")], cwd, site, actual);
    const read = (path: string): Outcomes => JSON.parse(readFileSync(path, "utf8")) as Outcomes;
    report(name, read(expected), read(actual));
  }
});
