// One instance of the core, and the runs in it.
import { Meter } from "../builtins/meter.ts";
import { Mail } from "../../assembly/system/wire.ts";
import { HostObjects } from "../builtins/objects.ts";
import { answer, type HostBuiltins, hostBuiltins, type Reply } from "../builtins/table.ts";
import { localOffset } from "../builtins/time.ts";
import { decodeValue, encodeValue, type HostValue } from "../builtins/values.ts";
import type { CoreExports, CoreImports } from "../generated/boundary.ts";
import { LinkedModules } from "../jit/install.ts";
import type { Jit, JitOptions } from "../jit/jit.ts";
import type { Platform } from "../system/platform.ts";
import { System } from "../system/system.ts";
import { wasiImports } from "../system/wasi.ts";
import type { Assets, Pieces } from "./assets.ts";
import type { BridgeImports } from "./bridge.ts";
import { memorySizeOf, restoreImage } from "./image.ts";
import { Instance } from "./instances.ts";

/** What a run can be told in place of a number of steps. See assembly/eval/fuel.ts. */
export const enum Verdict {
  Pause = 0,
  Terminate = -1,
  Interrupt = -2,
  Step = -3,
}

export const STEPS_PER_SLICE = 50_000;
/** A shorter run does not load the JIT. */
const STEPS_BEFORE_JIT = 150_000;
const NO_BYTES = new Uint8Array(0);
/** Enough to tidy up after a termination, unless the script has tampered with what does it. */
const STEPS_TO_RECOVER = 2_000_000;

/** As in assembly/eval/scheduler.ts. */
const enum RunOutcome {
  Finished,
  Paused,
  Idle,
}

export type Outcome =
  | { state: "paused" | "terminated" }
  /**
   * No thread can run until the earliest timer, which is Infinity if there is none, or until a ticket is woken. With no
   * timer and nothing that awaits the host, it is a deadlock: see `breakDeadlock`.
   */
  | { state: "idle"; milliseconds: number; awaitsHost: boolean }
  | { state: "returned"; value: HostValue }
  /** With a plain description of the exception. */
  | { state: "raised"; text: string };

/** Asked whenever a run's fuel is spent, and with 0 when no thread can run, in case the wait is to be cut short. */
export type Scheduler = (stepsTaken: number) => number | Verdict;

export class Runtime {
  readonly core: CoreExports;
  readonly system: System;
  readonly objects: HostObjects;
  /** The library's user. */
  bridge: BridgeImports | undefined;
  scheduler: Scheduler = () => STEPS_PER_SLICE;
  /** What the core has sent with `deliver` and nobody has read. */
  private delivered: HostValue;
  /** How to compile hot code, or undefined to interpret only. */
  jitOptions: JitOptions | undefined;
  readonly modules: LinkedModules;
  private jit: Jit | undefined;
  private stepsBeforeJit = STEPS_BEFORE_JIT;
  /** What is left of the scheduler's last grant, and what has been taken since it was asked. */
  private allowance = 0;
  private stepsTaken = 0;
  private piece = 0;
  /** How many calls have begun and not ended. */
  private depth = 0;
  private readonly auditLines: string[] = [];

  /** A new instance's memory is blank until `restore`, or a boot, fills it. */
  constructor(
    private readonly assets: Assets,
    platform: Platform,
    extraBuiltins?: HostBuiltins,
    private readonly instance = Instance.of(assets.core, memorySizeOf(assets.image)),
  ) {
    const system = (this.system = new System(platform, assets.sources));
    const meter = new Meter((steps) => this.core.spend(steps), platform.memory);
    const objects = (this.objects = new HostObjects(assets, (address, size) => this.bytes(address, size)));
    let builtins: HostBuiltins | undefined;
    let zlib: Pieces["zlib"] | undefined;
    let reply: Reply;
    const krait: CoreImports = {
      localOffset: (seconds) => localOffset(platform, seconds),
      processId: () => platform.processId,
      hasStack: (levels) => {
        try {
          this.core.useStack(levels);
          return 1;
        } catch {
          return 0;
        }
      },
      refuel: (stepsTaken) => (this.piece = this.refuel(stepsTaken)),
      poll: () => this.scheduler(0),
      mayCollect: (bytes) => Number(platform.memory?.mayCollect(bytes >>> 0) ?? true),
      pendingTicket: () => system.pendingTicket,
      unitFailed: (unit) => this.jitOptions && this.withJit((jit) => jit.unitFailed(unit >>> 0)),
      forgetCode: (serial) => this.jit?.forgetCode(serial >>> 0),
      call: (address, size) => {
        try {
          platform.memory?.clock?.endSliceIfLong();
          builtins ??= { ...hostBuiltins(assets, system, meter), ...objects.builtins(), ...extraBuiltins };
          reply = answer(system.isShut ? {} : builtins, this.bytes(address, size), meter);
          return reply.isException ? -reply.bytes.length : reply.bytes.length;
        } catch {
          // There was not even the stack to describe an error.
          return 0;
        }
      },
      dropObject: (handle) => objects.drop(handle),
      digest: (digestSize, address, size, target) => objects.digest?.(digestSize, address, size, target) ?? 0,
      codeWhole: (address, size, deflates, level, windowBits) => {
        try {
          zlib ??= assets.piece("zlib");
          const bytes = zlib.codeWhole(this.bytes(address, size), deflates !== 0, level, windowBits);
          if (!bytes) return -1;
          reply = { bytes, isException: false };
          return bytes.length;
        } catch {
          // The general way meets the same error, and can describe it.
          return -1;
        }
      },
      takeReply: (address) => this.bytes(address, reply.bytes.length).set(reply.bytes),
      deliver: (address, size) => void (this.delivered = size ? this.bytes(address, size).slice() : NO_BYTES),
      // Without a bridge the core has no references, and what a script sends is refused.
      receiveMessage: (data, text, size, handle) => this.bridge?.receiveMessage(data, text, size, handle) ?? 0,
      takeMessage: (address) => this.bridge!.takeMessage(address),
      adoptReference: (index) => this.bridge!.adoptReference(index),
      dropReference: (number) => this.bridge!.dropReference(number),
      invokeReference: (number, count, isAwaited) => this.bridge!.invokeReference(number, count, isAwaited),
      setPermissions: (permissions) => void (system.permissions = permissions & 0o7777),
      reportObject: (address, name, nameLength, isText, unexplained) => {
        const label = (isText ? "str " : "") + new TextDecoder().decode(this.bytes(name, nameLength));
        const fault = unexplained ? `: ${unexplained} unexplained references` : "";
        this.auditLines.push(`${label} at 0x${(address >>> 0).toString(16)}${fault}\n`);
      },
    };
    const wasi_snapshot_preview1 = wasiImports(system, () => this.core.memory.buffer);
    instance.imports = { krait, wasi_snapshot_preview1 };
    this.core = instance.core;
    this.modules = new LinkedModules(this.core, instance.tableSize);
  }

  /** Nothing may use the runtime or its core afterwards. */
  retire(areShortLived: boolean): void {
    for (const index of this.modules.all.keys()) this.modules.unlink(index);
    this.instance.retire(areShortLived);
  }

  /** The scheduler's grant goes out in smaller pieces, at the end of each of which the JIT sees what is running. */
  private refuel(stepsTaken: number): number {
    this.stepsTaken += stepsTaken;
    this.allowance -= stepsTaken;
    // The core asks early when a signal has cut a wait short.
    if (this.allowance <= 0 || stepsTaken <= this.piece) {
      this.allowance = this.scheduler(this.stepsTaken);
      this.stepsTaken = 0;
      if (this.allowance <= 0) return this.allowance;
    }
    this.stepsBeforeJit -= stepsTaken;
    if (!this.jitOptions || (this.stepsBeforeJit > 0 && !this.jitOptions.isEager)) return this.allowance;
    const piece = this.withJit((jit) => jit.sample(stepsTaken, this.piece)) ?? Infinity;
    return piece + 1 < this.allowance ? piece : this.allowance;
  }

  /** The core may have left the JIT too little stack. It is then asked again later. */
  private withJit<T>(action: (jit: Jit) => T): T | undefined {
    try {
      return action(
        (this.jit ??= new (this.assets.piece("jit").Jit)(
          this.core,
          this.modules,
          this.jitOptions!,
          this.assets.compileWasm,
        )),
      );
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }

  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.core.memory.buffer, address >>> 0, size);
  }

  /** Starts from the boot image, with a 16-byte key for hashing strings. */
  restore(hashKey: Uint8Array): this {
    restoreImage(this.core.memory, this.assets.image);
    const key = new DataView(hashKey.buffer, hashKey.byteOffset);
    this.core.rekey(key.getBigInt64(0, true), key.getBigInt64(8, true));
    return this;
  }

  /**
   * Calls a function of a module. A call from inside a host builtin cannot pause. One that is made while another is
   * paused or idle takes that one's place until it ends, and the other threads go on.
   */
  call(module: string, name: string, ...operands: HostValue[]): Outcome {
    const request = encodeValue([module, name, operands]);
    const address = this.core.allocate(request.length);
    if (!address) return { state: "raised", text: "MemoryError\n" };
    this.bytes(address, request.length).set(request);
    return this.begin(() => this.core.callFunction(address, request.length));
  }

  /** `enter` calls one of the core's exports that begin a run. */
  begin(enter: () => number): Outcome {
    if (!this.depth++) this.allowance = this.stepsTaken = 0;
    return this.conclude(enter());
  }

  /** An outermost call of the library's, from the mailbox. There is no outcome if the result is in the mailbox too. */
  beginQuickly(count: number, serial: number, steps: number): Outcome | undefined {
    this.depth++;
    this.allowance = this.stepsTaken = 0;
    const outcome = this.core.callQuickly(count, serial, steps);
    if (outcome !== Mail.Answered) return this.conclude(outcome);
    this.depth--;
    return undefined;
  }

  /** Goes on with the innermost call, which is paused or idle. One that has been abandoned is "terminated". */
  resume(): Outcome {
    if (!this.depth) return { state: "terminated" };
    this.allowance = 0;
    return this.conclude(this.core.resume());
  }

  /** Ends the waits for a ticket, or the next one if there are none yet. The core must not be running. */
  wake(ticket: number): void {
    this.core.wake(ticket);
  }

  /** For an idle call that nothing can wake: when it is resumed, its wait raises RuntimeError. */
  breakDeadlock(): void {
    this.core.breakDeadlock();
  }

  /**
   * Ends every call, thread and task, frees their locks and forgets half-imported modules. It follows by itself when the
   * outermost call is terminated. From inside a host builtin, it terminates the run.
   */
  abandon(): void {
    if (!this.core.abandon()) return;
    const { scheduler, jitOptions } = this;
    let steps = STEPS_TO_RECOVER;
    this.scheduler = (stepsTaken) => ((steps -= stepsTaken) > 0 && stepsTaken ? steps : Verdict.Terminate);
    this.jitOptions = undefined;
    this.depth = this.allowance = this.stepsTaken = 0;
    this.system.isShut = true;
    this.system.platform.memory?.leaveHeadroom();
    if (this.core.recover() === RunOutcome.Finished) this.core.finish();
    this.core.abandon();
    this.system.isShut = false;
    Object.assign(this, { scheduler, jitOptions });
  }

  private conclude(outcome: RunOutcome): Outcome {
    if (outcome === RunOutcome.Paused) return { state: "paused" };
    if (outcome === RunOutcome.Idle) {
      return { state: "idle", milliseconds: this.core.idleMilliseconds(), awaitsHost: !!this.core.awaitsHost() };
    }
    this.delivered = undefined;
    const succeeded = this.core.finish();
    const delivered = this.delivered as Uint8Array | undefined;
    this.delivered = undefined;
    if (!--this.depth && !delivered) this.abandon();
    if (!delivered) return { state: "terminated" };
    const value = delivered.length ? decodeValue(delivered) : null;
    return succeeded ? { state: "returned", value } : { state: "raised", text: value as string };
  }

  /** Checks every reference count. The text has a line for each object that is wrong, or for each that is alive. */
  audit(listsAll: boolean): { faults: number; text: string } {
    // Nothing in the heap accounts for the frames of a thread, so any that are left end here.
    if (this.core.threadCount()) this.core.abandon();
    const faults = this.core.auditHeap(Number(listsAll));
    return { faults, text: this.auditLines.splice(0).join("") };
  }
}
