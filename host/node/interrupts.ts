// Ctrl-C for a run that never returns to the event loop, where a listener for SIGINT would have to wait.
import { type Bindings, nodeBinding } from "./builtins.ts";
import { SystemError } from "../system/errors.ts";

const POLL_INTERVAL_MS = 20;
let isKeyPending = false;
let watchdog: Bindings["contextify"] | undefined;

/** On a runtime without the watchdog, Ctrl-C ends the process. */
export function watchForInterrupts(): void {
  const binding = nodeBinding("contextify");
  if (binding?.startSigintWatchdog?.()) watchdog = binding;
}

/** Whether Ctrl-C was pressed since this was last asked. */
export function takeInterrupt(): boolean {
  if (isKeyPending) return !(isKeyPending = false);
  if (!watchdog?.watchdogHasPendingSigint()) return false;
  watchdog.stopSigintWatchdog();
  watchdog.startSigintWatchdog();
  return true;
}

/** Ends the process as an unhandled SIGINT does, so that a shell script stops too. */
export function dieOfInterrupt(): void {
  watchdog?.stopSigintWatchdog();
  process.kill(process.pid, "SIGINT");
}

/** For a Ctrl-C that arrived as a key. */
export function interruptSelf(): void {
  isKeyPending = true;
}

/** For just before a wait, which only a later Ctrl-C would end. */
export function failIfInterrupted(): void {
  if (isKeyPending || watchdog?.watchdogHasPendingSigint()) throw new SystemError("EINTR");
}

/** Blocks for as long as is asked, or until it is time to look for Ctrl-C again. */
export function doze(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.min(milliseconds, POLL_INTERVAL_MS));
}

export function sleep(milliseconds: number): void {
  const now = (): number => Number(process.hrtime.bigint()) / 1e6;
  for (const end = now() + milliseconds; now() < end;) {
    failIfInterrupted();
    doze(end - now());
  }
}
