// An interpreter to try things on: sandboxed, on a clock that skips its sleeps, and watched for traps and hangs.
import { randomFillSync } from "node:crypto";
import { createContext, Script } from "node:vm";
import type { Assets } from "../../host/embed/assets.ts";
import { hashKeyFor } from "../../host/embed/hash-key.ts";
import { type Outcome, Runtime } from "../../host/embed/runtime.ts";
import type { HostValue } from "../../host/builtins/values.ts";
import type { JitOptions } from "../../host/jit/jit.ts";
import { SystemError } from "../../host/system/errors.ts";
import { MemoryAccount } from "../../host/system/memory-account.ts";
import { MemoryFiles } from "../../host/system/memory-files.ts";
import { Clock, type OpenFile, type Platform } from "../../host/system/platform.ts";

const MEMORY_CAP = 256 << 20;
const HANG_MS = 20_000;
const watched = new Script("work()");
const context = createContext();

/** What no script may cause. */
export class Fault extends Error {}

export function faultIn(work: () => void): string | undefined {
  try {
    work();
  } catch (error) {
    if (error instanceof Fault) return error.message;
    throw error;
  }
}

export interface Setup {
  /** With true, everything is compiled as early as possible. */
  jit?: boolean | JitOptions;
  memoryCap?: number;
}

export class Subject {
  readonly runtime: Runtime;
  readonly account: MemoryAccount;
  readonly files: MemoryFiles;
  output = "";
  /** Told of what the script gives `os.putenv("NOTE", ...)`, which goes on working whatever it closes. */
  onNote: (text: string) => void = () => {};
  /** Asked how much of a write standard output takes. It may throw. */
  takes = (size: number): number => size;
  private skipped = 0n;

  constructor(assets: Assets, { jit = false, memoryCap = MEMORY_CAP }: Setup = {}) {
    this.account = new MemoryAccount(memoryCap);
    this.files = new MemoryFiles(this.account);
    const sink = this.files.open("/dev/null", { reads: true, followsLinks: true } as never);
    const stream = (write: OpenFile["write"]): OpenFile =>
      Object.assign(Object.create(sink) as OpenFile, { write, isSeekable: () => false, close() {} });
    const shown = stream((bytes) => {
      const count = this.takes(bytes.length);
      this.output += Buffer.from(bytes.subarray(0, count)).toString("latin1");
      return count;
    });
    const platform: Platform = {
      files: this.files,
      memory: this.account,
      streams: [sink, shown, stream((bytes) => bytes.length)],
      environment: Object.defineProperty({}, "NOTE", { set: (text: string) => this.onNote(text) }),
      processId: 1,
      processorCount: () => 1,
      terminalSize() {
        throw new SystemError("ENOTTY");
      },
      now: (clock) => this.skipped + (clock === Clock.Real ? BigInt(Date.now()) * 1_000_000n : process.hrtime.bigint()),
      sleep: (milliseconds) => void (this.skipped += BigInt(Math.ceil(milliseconds * 1e6))),
      fillRandom: (target) => void randomFillSync(target),
      exit: () => this.runtime.core.terminate(),
    };
    this.runtime = new Runtime(assets, platform).restore(hashKeyFor(1));
    this.account.watch(this.runtime.core);
    this.account.onExcess = () => this.runtime.core.terminate();
    this.runtime.call("_main", "start", true);
    if (jit) this.runtime.jitOptions = jit === true ? { isEager: true } : jit;
  }

  /** Throws a Fault if the core traps or hangs, after which the subject is of no use. */
  call(module: string, name: string, ...operands: HostValue[]): Outcome {
    context.work = (): Outcome => {
      let outcome = this.runtime.call(module, name, ...operands);
      for (; outcome.state === "idle" || outcome.state === "paused"; outcome = this.runtime.resume()) {
        if (outcome.state !== "idle") continue;
        if (outcome.milliseconds > 3_600_000) this.runtime.abandon();
        else this.skipped += BigInt(Math.ceil(outcome.milliseconds * 1e6));
      }
      return outcome;
    };
    try {
      return watched.runInContext(context, { timeout: HANG_MS }) as Outcome;
    } catch (error) {
      const { code, message, stack } = error as NodeJS.ErrnoException;
      const frames = stack
        ?.match(/(?<=at (?:\S*\/)?)[\w#<>.~-]+(?= \(wasm)/g)
        ?.filter((name) => !/^release/.test(name));
      throw new Fault(
        code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "hang" : `${message} in ${frames?.join(" < ") ?? stack}`,
      );
    }
  }

  run(source: string): Outcome {
    return this.call("_main", "run_source", source, "/program.py");
  }

  /** Throws a Fault if any reference count is wrong. */
  audit(): void {
    let text: string;
    try {
      text = this.runtime.audit(false).text;
    } catch {
      throw new Fault("the heap refers to a freed object");
    }
    if (text)
      throw new Fault(
        text
          .trimEnd()
          .split("\n")
          .slice(0, 3)
          .join("; ")
          .replace(/ at 0x\w+/g, ""),
      );
  }
}
