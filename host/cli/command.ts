// The command.
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { HostValue } from "../builtins/values.ts";
import type { Assets } from "../embed/assets.ts";
import { hashKeyFor } from "../embed/hash-key.ts";
import { Budget, LimitError, MemoryAccount } from "../embed/limits.ts";
import { type Outcome, Runtime, STEPS_PER_SLICE, Verdict } from "../embed/runtime.ts";
import type { JitOptions } from "../jit/jit.ts";
import { requestMaker } from "../network/requests.ts";
import { loadCommandAssets } from "../node/assets.ts";
import { derivationMaker, digestMaker, digestWriter } from "../node/digests.ts";
import { runBundle } from "../node/scripts.ts";
import type { OpenFile } from "../system/platform.ts";
import { KRAIT_VERSION, PYTHON_VERSION } from "../version.ts";
import { CompiledFiles } from "./compiled-files.ts";
import { holdsDirectories, standardInput } from "../node/files.ts";
import { dieOfInterrupt, doze, takeInterrupt, watchForInterrupts } from "../node/interrupts.ts";
import { cacheFolder, packagesFolder } from "./locations.ts";
import { startTransfer } from "./network.ts";
import { HELP, type Options, readOptions, USAGE, UsageError } from "./options.ts";
import { nodePlatform } from "./platform.ts";
import { inSandbox } from "./sandbox.ts";
import { terminalMaker } from "../node/terminal.ts";

export { loadCommandAssets };

declare const DEBUG: boolean;

const enum Status {
  /** From host/python/_main.py: KeyboardInterrupt ended the program. */
  Interrupted = -2,
  Success = 0,
  Failure = 1,
  BadUsage = 2,
  Leak = 99,
  /** As from `timeout`. */
  OutOfTime = 124,
  /** As for a process that the system has killed for its memory. */
  OutOfMemory = 137,
}

/** Far more than a write is charged. A script can put its own code under the stream, so there has to be a limit. */
const STEPS_TO_FLUSH = 1_000_000;
const DEADLOCK = "krait: deadlock: every thread is waiting, and only Ctrl-C can end the wait\n";

const platform = nodePlatform();
const [, stdout, stderr] = platform.streams;

function say(file: OpenFile, text: string): void {
  for (let rest = Buffer.from(text); rest.length;) rest = rest.subarray(file.write(rest, null));
}

/** Blocks while the run is idle. As in CPython, a deadlock lasts until Ctrl-C, but the user is told of it. */
function waitOut(runtime: Runtime, outcome: Outcome, budget: Budget | null): Outcome {
  for (let wasDeadlocked = false; outcome.state === "idle"; outcome = runtime.resume()) {
    const milliseconds = Math.min(outcome.milliseconds, budget?.remainingMilliseconds ?? Infinity);
    const isDeadlocked = milliseconds === Infinity;
    if (isDeadlocked && !wasDeadlocked) say(stderr, DEADLOCK);
    wasDeadlocked = isDeadlocked;
    doze(milliseconds);
  }
  return outcome;
}

/** The time spent waiting for input is not the script's. */
function excuseInput([input]: OpenFile[], budget: Budget): void {
  const read = input.read.bind(input);
  input.read = (target, position) => {
    budget.stopClock();
    try {
      return read(target, position);
    } finally {
      budget.startClock();
    }
  };
}

function jitOptionsFor({ jit, extras }: Options): JitOptions | undefined {
  const detail = extras.get("jitlog");
  if (jit === "off") return undefined;
  return {
    isEager: jit === "eager",
    log: detail ? (text) => say(stderr, `${text}\n`) : undefined,
    logsGraphs: detail === "ssa",
    failureSeed: Number(extras.get("jitfail") ?? 0),
  };
}

/** For host/python/_main.py. */
function settingsFor(options: Options): HostValue {
  const { isSandboxed, flags } = options;
  const packages = isSandboxed || flags.no_site || flags.no_user_site ? [] : [packagesFolder()].filter(existsSync);
  return Object.entries({
    argv: options.argv,
    originalArgv: ["krait", ...(isSandboxed ? options.argv : process.argv.slice(2))],
    executable: isSandboxed ? "" : process.argv[1],
    flags: Object.entries(options.flags),
    holdsDirectories: holdsDirectories || isSandboxed,
    packages,
    userId: isSandboxed ? 0 : (process.geteuid?.() ?? 0),
    streamEncoding: options.streamEncoding,
    unbuffered: options.unbuffered,
    warnings: options.warnings,
    extras: [...options.extras],
    path: options.path ? options.path.split(delimiter).map((entry) => resolve(entry)) : [],
  });
}

/** Shows what the script printed before it was stopped. */
function flushHeldOutput(runtime: Runtime): void {
  const budget = new Budget({ maxSteps: STEPS_TO_FLUSH });
  runtime.scheduler = (stepsTaken) => budget.check(stepsTaken);
  runtime.call("_system", "flush_held_output");
}

function run(given: Options, assets: Assets, directory: string): number {
  const memory = new MemoryAccount(given.limits.maxMemoryBytes);
  const [inside, options] = given.isSandboxed ? inSandbox(platform, given, memory) : [{ ...platform, memory }, given];
  const compiledModules = options.isSandboxed ? undefined : new CompiledFiles(cacheFolder(), options.writesCache);
  const runtime = new Runtime({ ...assets, compiledModules }, inside).restore(hashKeyFor(options.hashSeed));
  const { granted } = runtime.objects;
  granted.set(
    "http",
    requestMaker(options.isSandboxed ? [] : ["*"], (request) => startTransfer(request, directory)),
  );
  if (!options.isSandboxed) {
    granted.set("terminal", terminalMaker).set("digest", digestMaker).set("derivation", derivationMaker);
    runtime.objects.digest = digestWriter(runtime.core.memory);
  }
  memory.watch(runtime.core);
  const budget = Object.keys(options.limits).length ? new Budget(options.limits).enforce(runtime.core, memory) : null;
  if (budget) excuseInput(inside.streams, budget);
  runtime.scheduler = (stepsTaken) => {
    const steps = budget?.check(stepsTaken) ?? STEPS_PER_SLICE;
    return steps > 0 && takeInterrupt() ? Verdict.Interrupt : steps;
  };
  runtime.jitOptions = jitOptionsFor(options);
  // Each file that is not found would cost a stack trace, and Node lifts the limit for those wherever it can.
  if (!DEBUG && !options.flags.dev_mode) Object.defineProperty(Error, "stackTraceLimit", { value: 0, writable: false });
  watchForInterrupts();
  standardInput.isShared = () => runtime.core.threadCount() > 0;
  const started = runtime.call("_main", "main", options.kind, options.target, settingsFor(options));
  const outcome = waitOut(runtime, started, budget);
  budget?.finish();
  if (budget?.hasFailed) flushHeldOutput(runtime);
  else if (outcome.state === "raised") say(stderr, outcome.text);
  if (DEBUG) {
    const { faults, text } = runtime.audit(options.extras.has("liveobjects"));
    say(stderr, text);
    if (faults) return Status.Leak;
  }
  if (budget?.hasFailed) throw budget.failure;
  return outcome.state === "returned" ? Number(outcome.value) : Status.Failure;
}

/** Gives the exit status. */
export function execute(args: string[], load: () => Assets, directory: string): number {
  try {
    const options = readOptions(args, process.env);
    if (options.kind === "help") say(stdout, HELP);
    else if (options.kind === "version") say(stdout, `Python ${PYTHON_VERSION} (Krait ${KRAIT_VERSION})\n`);
    else return run(options, load(), directory);
    return Status.Success;
  } catch (error) {
    if (error instanceof LimitError) {
      say(stderr, `krait: ${error.message}\n`);
      return error.kind === "time" ? Status.OutOfTime : Status.OutOfMemory;
    }
    if (!(error instanceof UsageError)) throw error;
    say(stderr, `${error.message}\n${USAGE}Try \`krait -h' for more information.\n`);
    return Status.BadUsage;
  }
}

export function main(directory: string): void {
  const args = process.argv.slice(2);
  if (args[0] === "build")
    return runBundle<typeof import("./build/command.ts")>(directory, "build").exports.main(directory);
  if (args[0] === "install" || args[0] === "uninstall") {
    const installer = runBundle<typeof import("./install.ts")>(directory, "install").exports;
    return void installer.main(args, directory).then((status) => (process.exitCode = status));
  }
  const status = execute(args, () => loadCommandAssets(directory), directory);
  if (status === Status.Interrupted) dieOfInterrupt();
  process.exit(status === Status.Interrupted ? 130 : status);
}
