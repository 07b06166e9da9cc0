// Judges Krait by CPython's own test suite.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { fail, positiveNumber, runCommand } from "../../bench/command.ts";
import {
  DEFAULT_LISTS,
  dropErrors,
  exclusionErrors,
  LISTS,
  readCounts,
  readExclusions,
  writeCounts,
} from "./records.ts";
import { referenceFinder } from "./reference.ts";
import { type ModuleResult, summary, table, tracebacks } from "./report.ts";
import { runModule } from "./session.ts";
import { allModules, modulePath, prepareSuite, PROJECT, type Suite } from "./suite.ts";

const USAGE = `Usage: npm run conformance -- DIR [options] [modules...]

DIR is a CPython 3.14 Lib/test folder. A module is a name such as test_int, a list (${[...LISTS.keys()].join(", ")}),
"unlisted" or "all". The default is the three lists.

  -d, --debug        run the debug build
  -j, --jobs N       modules at a time (default: one for each core)
  -s, --summary      print a line for each failure message, commonest first
  -t, --tracebacks   print each failure's traceback
  -k, --case REGEX   run only the cases whose names match
  --with=FLAGS       pass these to Krait, such as --with=--jit-eager
  --timeout SECONDS  a case that takes longer has hung (default: 120)
  --saved            run nothing, and report on the last whole run of each module
  --results FOLDER   where those runs are saved (default: build/conformance)
  --reference        only find the reference cases
  --update           write the counts to tests/conformance/counts.json
CPython is python3.14 on PATH or $KRAIT_CPYTHON.`;

const OPTIONS = {
  debug: { type: "boolean", short: "d" },
  jobs: { type: "string", short: "j", default: String(availableParallelism()) },
  summary: { type: "boolean", short: "s" },
  tracebacks: { type: "boolean", short: "t" },
  case: { type: "string", short: "k" },
  with: { type: "string" },
  timeout: { type: "string", default: "120" },
  saved: { type: "boolean" },
  results: { type: "string", default: join(PROJECT, "build/conformance") },
  reference: { type: "boolean" },
  update: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

function chooseModules(suite: Suite, names: string[]): string[] {
  const listed = [...LISTS.values()].flat();
  const unlisted = allModules(suite).filter((module) => !listed.includes(module));
  const groups = new Map([...LISTS, ["unlisted", unlisted], ["all", [...listed, ...unlisted]]]);
  const modules = (names.length ? names : DEFAULT_LISTS).flatMap((name) => groups.get(name) ?? name);
  const missing = modules.filter((module) => !modulePath(suite, module));
  if (missing.length) throw new Error(`the suite has no ${missing.join(", ")}`);
  return [...new Set(modules)];
}

async function mapInParallel<T, R>(items: T[], jobs: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.ceil(jobs) }, worker));
  return results;
}

await runCommand(async () => {
  const { values: options, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (options.help) return console.log(USAGE);
  if (positionals.length === 0) return fail(USAGE);
  if (options.update && options.case) throw new Error("--update needs whole modules, so it cannot go with --case");
  const jobs = positiveNumber("jobs", options.jobs);
  const suite = prepareSuite(resolve(process.env.INIT_CWD ?? "", positionals[0]));
  const modules = chooseModules(suite, positionals.slice(1));
  const referenceOf = referenceFinder(suite);
  if (options.reference) {
    await mapInParallel(modules, jobs, async (module) => console.log(module, (await referenceOf(module)).length));
    return;
  }

  const program = join(PROJECT, options.debug ? "build/debug" : "dist", "krait.js");
  const krait = {
    command: [process.execPath, program, ...(options.with?.split(" ") ?? [])],
    timeoutSeconds: positiveNumber("timeout", options.timeout),
  };
  if (!options.saved && !existsSync(program)) throw new Error(`${program} is not built`);
  const exclusions = readExclusions();
  const pattern = new RegExp(options.case ?? "");
  const savedPath = (module: string): string => join(options.results, `${module}.json`);
  mkdirSync(options.results, { recursive: true });

  async function judge(module: string): Promise<ModuleResult> {
    const reference = (await referenceOf(module)).filter((name) => pattern.test(name));
    const excluded = new Set(exclusions.filter((entry) => entry.module === module).flatMap(({ cases }) => cases));
    const wanted = reference.filter((name) => !excluded.has(name));
    const start = performance.now();
    const { cases, problems } = await runModule(krait, suite.root, module, wanted);
    const failed = [...cases].filter(([, { status }]) => status !== "passed");
    const result = {
      module,
      judged: wanted.length,
      excluded: reference.length - wanted.length,
      passed: cases.size - failed.length,
      seconds: (performance.now() - start) / 1000,
      failures: [
        ...failed.map(([name, outcome]) => ({ ...outcome, name })),
        ...problems.map((outcome) => ({ ...outcome, name: "(outside its cases)" })),
      ],
    };
    if (!options.case) writeFileSync(savedPath(module), JSON.stringify(result));
    if (modules.length > 1) console.error(`${module}: ${result.passed} of ${result.judged}`);
    return result;
  }

  function recall(path: string): ModuleResult {
    const result = JSON.parse(readFileSync(path, "utf8")) as ModuleResult;
    return { ...result, failures: result.failures.filter(({ name }) => pattern.test(name)) };
  }

  const results = options.saved
    ? modules.map(savedPath).filter(existsSync).map(recall)
    : await mapInParallel(modules, jobs, judge);
  if (options.tracebacks) console.log(`${tracebacks(results).replaceAll(`${suite.root}/`, "")}\n`);
  if (options.summary) console.log(`${summary(results)}\n`);
  console.log(table(results, LISTS));
  if (options.case) return;

  const committed = readCounts();
  const measured = Object.fromEntries(
    results.map(({ module, passed, judged, excluded }) => [module, { passed, reference: judged + excluded }]),
  );
  const counts = { ...committed, ...measured };
  exclusionErrors(exclusions, counts).forEach((error) => fail(error));
  dropErrors(committed, measured).forEach((error) => (options.update ? console.error(error) : fail(error)));
  if (options.update) writeCounts(counts);
});
