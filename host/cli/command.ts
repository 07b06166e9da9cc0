// The command.
import { delimiter, resolve } from "node:path";
import type { Assets } from "../embed/assets.ts";
import { hashKeyFor } from "../embed/hash-key.ts";
import { type Outcome, Runtime, STEPS_PER_SLICE, Verdict } from "../embed/runtime.ts";
import { loadAssets } from "../node.ts";
import type { OpenFile } from "../system/platform.ts";
import { KRAIT_VERSION, PYTHON_VERSION } from "../version.ts";
import { holdsDirectories } from "./files.ts";
import { dieOfInterrupt, doze, takeInterrupt, watchForInterrupts } from "./interrupts.ts";
import { HELP, type Options, readOptions, USAGE, UsageError } from "./options.ts";
import { nodePlatform } from "./platform.ts";

export { loadAssets };

declare const DEBUG: boolean;

const enum Status {
  /** From host/python/_main.py: KeyboardInterrupt ended the program. */
  Interrupted = -2,
  Success = 0,
  Failure = 1,
  BadUsage = 2,
  Leak = 99,
}

const DEADLOCK = "krait: deadlock: every thread is waiting, and only Ctrl-C can end the wait\n";

const platform = nodePlatform();
const [, stdout, stderr] = platform.streams;

function say(file: OpenFile, text: string): void {
  for (let rest = Buffer.from(text); rest.length;) rest = rest.subarray(file.write(rest, null));
}

/** Blocks while the run is idle. As in CPython, a deadlock lasts until Ctrl-C, but the user is told of it. */
function waitOut(runtime: Runtime, outcome: Outcome): Outcome {
  for (let wasDeadlocked = false; outcome.state === "idle"; outcome = runtime.resume()) {
    const isDeadlocked = outcome.milliseconds === Infinity;
    if (isDeadlocked && !wasDeadlocked) say(stderr, DEADLOCK);
    wasDeadlocked = isDeadlocked;
    doze(outcome.milliseconds);
  }
  return outcome;
}

function run(options: Options, assets: Assets): number {
  const runtime = new Runtime(assets, platform).restore(hashKeyFor(options.hashSeed));
  runtime.scheduler = () => (takeInterrupt() ? Verdict.Interrupt : STEPS_PER_SLICE);
  if (options.jit !== "off") {
    const detail = options.extras.get("jitlog");
    runtime.jitOptions = {
      isEager: options.jit === "eager",
      log: detail ? (text) => say(stderr, `${text}\n`) : undefined,
      logsGraphs: detail === "ssa",
      failureSeed: Number(options.extras.get("jitfail") ?? 0),
    };
  }
  watchForInterrupts();
  const settings = {
    argv: options.argv,
    originalArgv: ["krait", ...process.argv.slice(2)],
    executable: process.argv[1],
    flags: Object.entries(options.flags),
    holdsDirectories,
    unbuffered: options.unbuffered,
    warnings: options.warnings,
    extras: [...options.extras],
    path: options.path ? options.path.split(delimiter).map((entry) => resolve(entry)) : [],
  };
  const outcome = waitOut(
    runtime,
    runtime.call("_main", "main", options.kind, options.target, Object.entries(settings)),
  );
  if (outcome.state === "raised") say(stderr, outcome.text);
  if (DEBUG) {
    const { faults, text } = runtime.audit(options.extras.has("liveobjects"));
    say(stderr, text);
    if (faults) return Status.Leak;
  }
  return outcome.state === "returned" ? Number(outcome.value) : Status.Failure;
}

/** Gives the exit status. */
export function execute(args: string[], load: () => Assets): number {
  try {
    const options = readOptions(args, process.env);
    if (options.kind === "help") say(stdout, HELP);
    else if (options.kind === "version") say(stdout, `Python ${PYTHON_VERSION} (Krait ${KRAIT_VERSION})\n`);
    else return run(options, load());
    return Status.Success;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    say(stderr, `${error.message}\n${USAGE}Try \`krait -h' for more information.\n`);
    return Status.BadUsage;
  }
}

export function main(directory: string): never {
  const status = execute(process.argv.slice(2), () => loadAssets(directory));
  if (status === Status.Interrupted) dieOfInterrupt();
  process.exit(status === Status.Interrupted ? 130 : status);
}
