// Drives the calls into one interpreter: their time slices and waits, and the calls that nest in them.
import { Answer, CallMode } from "../../assembly/system/wire.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import { Bridge, type BridgeOwner } from "./bridge.ts";
import { CallQueue } from "./call-queue.ts";
import { Call, Manner, nextSerial } from "./calls.ts";
import type { Message, Reference } from "./encode.ts";
import { simpleError } from "./errors.ts";
import { HostCalls, type Waits } from "./host-calls.ts";
import { Budget, LimitError, type Limits, mergeLimits } from "./limits.ts";
import { type Outcome, type Runtime, Verdict } from "./runtime.ts";
import { Session } from "./session.ts";
import type { StandardStreams } from "./streams.ts";
import type { Surroundings } from "./surroundings.ts";
import { Tickets } from "../system/tickets.ts";
import type { CallSettings, PythonFunction } from "./types.ts";

declare const DEBUG: boolean;

/** How long a script may hold the event loop. The budget's own slices can add a few milliseconds. */
const TIME_SLICE_MS = 8;
/** What a quick call may take before it needs a budget. */
const QUICK_STEPS = 100;

/** What is innermost on the stack. */
const enum Place {
  Outside,
  Core,
  HostFunction,
}

/** The driver whose host function is running at this moment. */
export let calling: Driver | undefined;

const RETURNED: Outcome = { state: "returned", value: null };

const isUnfinished = ({ state }: Outcome): boolean => state === "paused" || state === "idle";
const disposedError = (): Error => new Error("this interpreter has been disposed of");

export class Driver implements BridgeOwner, Waits {
  readonly bridge: Bridge;
  /** Undefined once the interpreter is disposed of. */
  runtime: Runtime | undefined;
  streams!: StandardStreams;
  isDisposed = false;
  readonly tickets = new Tickets((ticket) => this.wake(ticket));
  /** Called when a disposed interpreter's last call has ended. */
  onEnd: (() => void) | undefined;
  private readonly hostCalls: HostCalls;
  private readonly queue: CallQueue;
  private current: Session | undefined = undefined;
  /** Whether the streams, and the limits that the core holds, are the interpreter's own. */
  private isPlain = false;
  /** Of the quick call that is under way, if it has no session yet. */
  private quickSerial = 0;
  private quickManner = Manner.Synchronous;
  private readonly onExcess = (error: unknown): void => this.fail(error);
  private place = Place.Outside;
  /** How many synchronous nested calls are under way, and how many calls are visiting. */
  private blockingDepth = 0;
  private visitingDepth = 0;
  /** The time that nested calls have taken, which is the script's own. */
  private nestedTime = 0;
  private sliceEnd = 0;
  private hasCrashed = false;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly account: MemoryAccount,
    readonly limits: Limits,
  ) {
    this.bridge = new Bridge(this, account);
    this.hostCalls = new HostCalls(this.bridge, account, this);
    this.queue = new CallQueue(
      surroundings,
      () => !!this.session,
      (call) => this.begin(call),
    );
  }

  connect(runtime: Runtime): void {
    this.runtime = runtime;
    this.bridge.connect(runtime.core);
    runtime.bridge = this.bridge;
    runtime.scheduler = (stepsTaken) => this.schedule(stepsTaken);
  }

  /** The outermost call, if one is under way. */
  get session(): Session | undefined {
    if (this.quickSerial) this.open(new Call(undefined, this.quickManner, undefined, this.quickSerial));
    return this.current;
  }

  get isInHostFunction(): boolean {
    return this.place === Place.HostFunction;
  }

  checkAlive(): void {
    if (this.isDisposed) throw disposedError();
  }

  /** A call of one of the functions in host/python/_embedding.py. */
  helper(name: string, args: unknown[], manner = Manner.Synchronous, settings?: CallSettings): Call {
    return new Call(this.bridge.encode([true, name, null], args), manner, settings);
  }

  /** Calls a function, or the global of that name. It nests in `within`, if that is under way. */
  call(target: string | PythonFunction, args: unknown[], manner: Manner, within: Session | "any" | undefined): unknown {
    const isFree = this.isPlain && !this.quickSerial && !this.queue.size;
    if (isFree && this.bridge.mailCall(target, args)) return this.callQuickly(args.length, manner);
    const call = new Call(this.bridge.encode([false, target, null], args), manner);
    return this.perform(call, within === "any" || within === this.session);
  }

  /** Many calls end before they have needed a budget or a stream, so the session is made only when it is asked for. */
  private callQuickly(count: number, manner: Manner): unknown {
    let outcome: Outcome | undefined;
    this.quickSerial = nextSerial();
    this.quickManner = manner;
    this.place = Place.Core;
    try {
      outcome = this.runtime!.beginQuickly(count, this.quickSerial, QUICK_STEPS);
    } catch (error) {
      throw this.crash(error);
    }
    this.place = Place.Outside;
    if (outcome) {
      this.bridge.forgetName();
      return this.proceed(outcome, this.session!);
    }
    const result = this.bridge.takeMailedResult();
    this.quickSerial = 0;
    this.current?.call.note(Answer.Value, result);
    return this.current ? this.proceed(RETURNED, this.current) : result;
  }

  /** Gives the result or a promise, as the call's manner says. If it may, it nests in a call that is under way. */
  perform(call: Call, mayNest: boolean): unknown {
    this.checkAlive();
    const { session } = this;
    if (session && (mayNest || this.isInHostFunction)) {
      if (this.place !== Place.Core) return this.nest(call, session);
      if (call.manner !== Manner.Asynchronous) throw new Error("a stream's callback cannot make a synchronous call");
    }
    if (call.manner === Manner.Asynchronous && (session || this.queue.size)) {
      call.settings?.signal?.throwIfAborted();
      // Bad limits are refused now, and not when the call's turn comes.
      mergeLimits(this.limits, call.settings?.limits);
      return this.queue.add(call);
    }
    if (session) throw new Error("the interpreter is busy with an asynchronous call: await that, or use run or call");
    return this.begin(call);
  }

  private open(call: Call): Session {
    const { settings } = call;
    const limits = mergeLimits(this.limits, settings?.limits);
    const budget = new Budget(limits, settings?.signal).enforce(this.runtime!.core, this.account);
    this.quickSerial = 0;
    this.isPlain = false;
    this.sliceEnd = budget.checkedAt + TIME_SLICE_MS;
    return (this.current = new Session(call, budget, call.manner));
  }

  private begin(call: Call): unknown {
    call.settings?.signal?.throwIfAborted();
    const session = this.open(call);
    let outcome: Outcome;
    try {
      const input = this.streams.select(call.settings);
      if (input) this.block(this.enter(this.helper("switch_input", [input.isLasting]), CallMode.Outermost), session);
      outcome = this.enter(call, CallMode.Outermost);
    } catch (error) {
      throw this.crash(error);
    }
    return this.proceed(outcome, session);
  }

  private proceed(outcome: Outcome, session: Session): unknown {
    try {
      if (session.manner === Manner.Synchronous) outcome = this.block(outcome, session);
    } catch (error) {
      throw this.crash(error);
    }
    return isUnfinished(outcome) || session.visitors ? this.drive(outcome, session) : this.end(session);
  }

  /** The engine threw through the core, whose state is then anyone's guess. */
  private crash(cause: unknown): Error {
    const error = new Error(`the interpreter has failed, and cannot be used again: ${String(cause)}`, { cause });
    this.place = Place.Outside;
    this.hasCrashed = true;
    this.session?.failNested(error);
    this.current = undefined;
    this.dispose();
    return error;
  }

  private enter(call: Call, mode: CallMode): Outcome {
    const { place } = this;
    const runtime = this.runtime!;
    this.place = Place.Core;
    const outcome = runtime.begin(() => runtime.core.callEmbedded(this.bridge.post(call.message!), call.serial, mode));
    this.place = place;
    return outcome;
  }

  private resume(budget: Budget): Outcome {
    const { place } = this;
    this.place = Place.Core;
    // The core finds out from the scheduler if it is to stop, and a thread that is ready asks only after some steps.
    if (budget.hasFailed && !this.blockingDepth) this.runtime!.abandon();
    const outcome = this.runtime!.resume();
    this.place = place;
    return outcome;
  }

  private schedule(stepsTaken: number): number | Verdict {
    const { session } = this;
    if (!session) return Verdict.Terminate;
    const steps = session.budget.check(stepsTaken);
    if (steps < 0 || !stepsTaken || session.budget.checkedAt < this.sliceEnd) return steps;
    const canPause = session.manner === Manner.Asynchronous && !this.blockingDepth && !this.visitingDepth;
    if (canPause && session.budget.mayPause) return Verdict.Pause;
    this.streams.flush();
    this.sliceEnd = performance.now() + TIME_SLICE_MS;
    return steps;
  }

  /** Drives a synchronous call to its end. */
  private block(outcome: Outcome, { budget }: Session): Outcome {
    while (isUnfinished(outcome)) {
      if (outcome.state === "idle") {
        this.flush();
        if (outcome.milliseconds < Infinity || (!outcome.awaitsHost && budget.remainingMilliseconds < Infinity)) {
          if (!budget.hasFailed) this.sleep(Math.min(outcome.milliseconds, budget.remainingMilliseconds));
        } else this.runtime!.breakDeadlock();
      }
      outcome = this.resume(budget);
    }
    return outcome;
  }

  sleep(milliseconds: number): void {
    if (this.surroundings.sleep) this.surroundings.sleep(milliseconds);
    else if (milliseconds > 0) this.fail(new Error("a synchronous call cannot sleep on this host: use run or call"));
  }

  private flush(): void {
    const { place } = this;
    this.place = Place.Core;
    this.streams.flush();
    this.place = place;
  }

  private async drive(outcome: Outcome, session: Session): Promise<unknown> {
    const { budget } = session;
    const wake = (): void => session.wake?.();
    session.manner = Manner.Asynchronous;
    budget.signal?.addEventListener("abort", wake);
    try {
      while (isUnfinished(outcome) || (session.visitors && !budget.hasFailed)) {
        if (!isUnfinished(outcome)) {
          session.visitorsTicket = this.tickets.next();
          outcome = this.enter(this.helper("wait_for", [session.visitorsTicket]), CallMode.Outermost);
          continue;
        }
        this.flush();
        if (outcome.state === "idle" && !budget.hasFailed) await this.idle(outcome, session);
        if (!budget.hasFailed && (outcome.state === "paused" || performance.now() >= this.sliceEnd)) {
          await new Promise<void>((resolve) => this.surroundings.nextTurn(resolve));
          this.sliceEnd = performance.now() + TIME_SLICE_MS;
        }
        outcome = this.resume(budget);
      }
    } catch (error) {
      throw this.crash(error);
    } finally {
      budget.signal?.removeEventListener("abort", wake);
    }
    return this.end(session);
  }

  private async idle({ milliseconds, awaitsHost }: Outcome & { state: "idle" }, session: Session): Promise<void> {
    const { budget } = session;
    // A host function that has called back is waiting for the script, and not the script for it.
    const isExcused = awaitsHost && this.tickets.wantedCount > session.visitors;
    const longest = isExcused ? milliseconds : Math.min(milliseconds, budget.remainingMilliseconds);
    const isHopeless = longest === Infinity && !awaitsHost && !budget.signal && !this.bridge.liveHandles;
    if (isHopeless && !this.tickets.count) return this.runtime!.breakDeadlock();
    if (longest > 0) await session.wait(longest, isExcused);
  }

  private end(session: Session): unknown {
    const { budget, call } = session;
    this.place = Place.Core;
    this.streams.finish();
    this.place = Place.Outside;
    const { hasFailed } = budget;
    if (hasFailed) {
      // A failure that came after the last step has not ended the other threads.
      this.runtime!.abandon();
      this.tickets.clear();
      this.streams.forgetWaits();
    }
    budget.finish();
    this.current = undefined;
    this.account.onExcess = this.onExcess;
    this.isPlain = !hasFailed && !call.settings && !this.isDisposed && (this.limits.maxSteps ?? Infinity) > QUICK_STEPS;
    if (hasFailed) session.failNested(budget.failure);
    if (this.isDisposed) this.tearDown();
    else this.queue.serve();
    if (hasFailed && !(call.hasRaised && budget.failure instanceof LimitError)) throw budget.failure;
    return call.result();
  }

  private nest(call: Call, session: Session): unknown {
    const { budget } = session;
    const { limits, signal, stdin, stdout, stderr } = call.settings ?? {};
    if (limits ?? signal ?? stdin ?? stdout ?? stderr)
      throw new TypeError("a nested call has its caller's limits, signal and streams, and cannot be given others");
    if (budget.hasFailed) throw budget.failure;
    const blocks = call.manner === Manner.Synchronous || !this.canWait;
    const mode = blocks ? CallMode.Nested : call.manner === Manner.Either ? CallMode.Visiting : CallMode.Spawned;
    const began = performance.now();
    const { nestedTime } = this;
    // Any wait of the outer call's is over: this may have woken it, and the clock has to run.
    session.wake?.();
    (session.nested ??= new Map()).set(call.serial, call);
    if (blocks) this.blockingDepth++;
    else this.visitingDepth++;
    try {
      const outcome = this.block(this.enter(call, mode), session);
      if (!call.isAnswered && outcome.state === "returned" && outcome.value && !budget.hasFailed) {
        session.visitors++;
        return call.promise();
      }
    } finally {
      if (blocks) this.blockingDepth--;
      else this.visitingDepth--;
      this.nestedTime = nestedTime + performance.now() - began;
      this.sliceEnd = Math.min(this.sliceEnd, began + TIME_SLICE_MS);
    }
    session.nested.delete(call.serial);
    if (budget.hasFailed) throw budget.failure;
    return call.result();
  }

  dispose(): void {
    this.isDisposed = true;
    this.isPlain = false;
    this.queue.rejectAll(disposedError);
    if (this.session) this.fail(disposedError());
    else this.tearDown();
  }

  private tearDown(): void {
    const { runtime, onEnd } = this;
    const audit = DEBUG && !this.hasCrashed ? runtime?.audit(false) : undefined;
    this.runtime = this.onEnd = undefined;
    this.tickets.clear();
    this.bridge.connect(undefined);
    this.account.watch(undefined);
    runtime?.system.descriptors.closeAll();
    runtime?.objects.dropAll();
    onEnd?.();
    if (!this.hasCrashed) runtime?.retire(this.surroundings.areShortLived ?? false);
    if (audit?.faults) throw new Error(`reference counts are wrong:\n${audit.text}`);
  }

  /** Stops the call that is under way. */
  fail(reason: unknown): void {
    this.session?.budget.fail(reason);
    this.session?.wake?.();
  }

  private wake(ticket: number): void {
    this.runtime!.wake(ticket);
    this.session?.wake?.();
  }

  exit(status: number): void {
    this.fail(simpleError("SystemExit", String(status), status));
  }

  // For the bridge.

  answer(serial: number, kind: number, payload: unknown): void {
    const session = this.session!;
    if (!session.answer(serial, kind, payload)) return;
    const ticket = session.visitorsTicket;
    // The core is running, and may be woken only when it is not.
    queueMicrotask(() => this.session === session && this.wake(ticket));
  }

  invoke(reference: Reference, args: unknown[], isAwaited: boolean): Message | undefined {
    return this.hostCalls.invoke(reference, args, isAwaited);
  }

  dropped(reference: Reference): void {
    this.hostCalls.dropped(reference);
  }

  callPython(callable: PythonFunction, args: unknown[]): unknown {
    return this.call(callable, args, Manner.Either, "any");
  }

  // For host functions and streams.

  get canWait(): boolean {
    return !this.blockingDepth && this.session!.manner !== Manner.Synchronous;
  }

  callFunction({ value, owner }: Reference, args: unknown[]): unknown {
    const { nestedTime } = this;
    const outer = calling;
    if (this.runtime!.system.isShut) throw new Error("the call has been stopped");
    this.streams.flush();
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    calling = this;
    this.place = Place.HostFunction;
    const began = performance.now();
    try {
      return Reflect.apply(value as () => unknown, owner, args) as unknown;
    } finally {
      calling = outer;
      this.place = Place.Core;
      this.noteHostTime(began + this.nestedTime - nestedTime);
    }
  }

  /** After a call to the user's code. The time since `excusedFrom` is not the script's. */
  noteHostTime(excusedFrom = Infinity): void {
    const session = this.session!;
    const { budget } = session;
    const now = performance.now();
    budget.endSliceIfLong(now);
    session.excuse(now - excusedFrom);
    if (budget.signal?.aborted) budget.fail(budget.signal.reason);
  }
}
