// Runs the cases of one module through driver.py, and starts it again after each crash or hang.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isConcurrent } from "./records.ts";
import settings from "./settings.json" with { type: "json" };

export interface Outcome {
  status: "passed" | "failed" | "skipped" | "crashed" | "hung";
  message?: string;
  detail?: string;
}

export interface ModuleRun {
  cases: Map<string, Outcome>;
  /** What went wrong outside any case, such as the debug build's check of references at exit. */
  problems: Outcome[];
}

export interface Python {
  command: string[];
  /** For one case, or for loading the module. */
  timeoutSeconds: number;
}

interface Job {
  root: string;
  module: string;
  /** All, if absent. */
  cases?: string[];
  /** Lifts the skips that keep tests of threads and event loops from running on WASI. */
  concurrent: boolean;
  report: string;
  settings: typeof settings;
}

type Event =
  | { event: "loaded"; names: string[] }
  | { event: "start"; name: string }
  | ({ event: "end" | "fixture"; name: string } & Outcome)
  | ({ event: "unloadable" } & Outcome)
  | { event: "finished" };

const DRIVER = join(import.meta.dirname, "driver.py");
const OUTPUT_KEPT = 3000;

/** `death` says how the process ended, for whatever it left unfinished. */
async function runDriver(python: Python, task: Pick<Job, "root" | "module" | "cases">) {
  const folder = mkdtempSync(join(tmpdir(), "conformance-"));
  const [cwd, jobPath, report, log] = ["work", "job.json", "report", "log"].map((name) => join(folder, name));
  mkdirSync(cwd);
  writeFileSync(
    jobPath,
    JSON.stringify({ ...task, concurrent: isConcurrent(task.module), report, settings } satisfies Job),
  );
  writeFileSync(report, "");
  const output = openSync(log, "a");
  const env = { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, LANG: "C.UTF-8", PYTHONDONTWRITEBYTECODE: "1" };
  const [command, ...args] = python.command;
  const child = spawn(command, [...args, DRIVER, jobPath], { cwd, env, stdio: ["ignore", output, output] });
  let hung = false;
  const watchdog = setInterval(() => {
    hung = Date.now() - statSync(report).mtimeMs > python.timeoutSeconds * 1000;
    if (hung) child.kill("SIGKILL");
  }, 250);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, string | null];
    const detail = readFileSync(log).subarray(-OUTPUT_KEPT).toString();
    const cause = detail.match(/^\w*Error\b.*|^.*unexplained references.*/gm)?.at(-1) ?? "";
    const death: Outcome = hung
      ? { status: "hung", message: `no progress in ${python.timeoutSeconds} s`, detail }
      : { status: "crashed", message: `exit ${signal ?? code} ${cause}`.trim(), detail };
    // The last line is empty, or was cut short.
    const lines = readFileSync(report, "utf8").split("\n").slice(0, -1);
    return { events: lines.map((line) => JSON.parse(line) as Event), death, clean: code === 0 };
  } finally {
    clearInterval(watchdog);
    closeSync(output);
    rmSync(folder, { recursive: true, force: true });
  }
}

const classOf = (name: string): string => name.slice(0, name.lastIndexOf(".") + 1);

/** Every case in `wanted` gets an outcome. Without it, all that the module has are run. */
export async function runModule(python: Python, root: string, module: string, wanted?: string[]): Promise<ModuleRun> {
  const cases = new Map<string, Outcome>();
  const problems: Outcome[] = [];
  const settle = (names: string[], outcome: Outcome): void => {
    for (const name of names) if (!cases.has(name)) cases.set(name, outcome);
  };

  for (let pending = wanted; pending?.length !== 0; pending = pending.filter((name) => !cases.has(name))) {
    const { events, death, clean } = await runDriver(python, { root, module, cases: pending });
    const [first] = events;
    if (first?.event !== "loaded") {
      const cause = first?.event === "unloadable" ? first : death;
      const outcome = { ...cause, message: `cannot load the module: ${cause.message}` };
      if (pending) settle(pending, outcome);
      else problems.push(outcome);
      break;
    }
    const order = first.names;
    const found = new Set(order);
    pending ??= order;
    const absent = pending.filter((name) => !found.has(name));
    settle(absent, { status: "failed", message: "the module does not define this case here" });

    // A fixture that fails keeps the cases under it from starting.
    let fixture: Outcome = { status: "failed", message: "the case was never started" };
    let next = 0;
    let running: string | undefined;
    for (const event of events) {
      if (event.event === "fixture") {
        const outcome = { ...event, message: `${event.name.split(" ")[0]}: ${event.message}` };
        if (event.name.startsWith("setUp")) fixture = outcome;
        else problems.push(outcome);
        const scope = `${/^setUp\w+ \((.*)\)/.exec(event.name)?.[1]}.`;
        while (next < order.length && `test.${module}.${order[next]}`.startsWith(scope))
          settle([order[next++]], outcome);
      } else if (event.event === "start") {
        running = event.name;
        const position = order.indexOf(running, next);
        settle(order.slice(next, position), fixture);
        next = position + 1;
      } else if (event.event === "end") {
        running = undefined;
        settle([event.name], { status: event.status, message: event.message, detail: event.detail });
      }
    }
    const rest = order.slice(next);
    const finished = events.at(-1)?.event === "finished";
    if (running !== undefined) settle([running], death);
    else if (finished) settle(rest, fixture);
    else {
      const underFixture = rest.filter((name) => classOf(name) === classOf(rest[0]));
      settle(underFixture, death);
    }
    if (running === undefined && !clean && (finished || rest.length === 0)) problems.push(death);
  }
  return { cases, problems };
}
