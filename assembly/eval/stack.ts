// Keeps native recursion inside the engine's stack.
//
// Wasm cannot see its stack pointer, and the size of a frame depends on the engine and on how far it has optimised the
// function. So depth is counted in units of at most 1 KB, and each time it has grown by a window the stack is tried:
// the host calls a function that only uses some up, and catches the overflow.

import { raiseRecursionError, thread } from "./thread";
import { staticData } from "../heap/static-data";
import { Status } from "../object/declarations";

/** The limit on an engine whose stack is never found wanting. */
export const DEFAULT_NATIVE_HEADROOM = 100_000;
/** This much is taken for granted, so that ordinary programs never try the stack. */
const ASSUMED_UNITS = 256;
export const WINDOW_UNITS = 64;
/** A level takes at least 160 bytes. These cover a window, and as much again for calls to the host. */
const TRIAL_LEVELS = 800;
const FAR_UNITS = 640;
const FAR_TRIAL_LEVELS = (TRIAL_LEVELS * (FAR_UNITS + WINDOW_UNITS)) / (2 * WINDOW_UNITS);

/** Whether `useStack(levels)` returns. */
@external("krait", "hasStack")
declare function hostHasStack(levels: i32): i32;

const ballast = memory.data(128, 16);

/** The vectors are live across the call, so every compiler has to keep them in the frame. */
export function fillStack(levels: i32): void {
  const first = v128.load(ballast);
  const second = v128.load(ballast, 16);
  const third = v128.load(ballast, 32);
  const fourth = v128.load(ballast, 48);
  const fifth = v128.load(ballast, 64);
  const sixth = v128.load(ballast, 80);
  const seventh = v128.load(ballast, 96);
  const eighth = v128.load(ballast, 112);
  if (levels) fillStack(levels - 1);
  v128.store(ballast, v128.or(v128.or(first, second), v128.or(third, fourth)));
  v128.store(ballast, v128.or(v128.or(fifth, sixth), v128.or(seventh, eighth)), 16);
}

@unmanaged
class StackTrials {
  /** How deep the stack is known to go, if that is more than ASSUMED_UNITS. */
  provenUnits: i32;
  hasTriedFar: bool;
}

const trials = staticData<StackTrials>();

/** The host may call from any depth of its own. */
export function forgetStackTrials(): void {
  trials.provenUnits = 0;
  trials.hasTriedFar = false;
}

/** One long trial spares a recursion that goes up and down from trying the same windows again and again. */
function isProven(units: i32): bool {
  if (units <= ASSUMED_UNITS) return true;
  if (!trials.hasTriedFar && hostHasStack(FAR_TRIAL_LEVELS)) trials.provenUnits = FAR_UNITS;
  trials.hasTriedFar = true;
  return units <= trials.provenUnits;
}

/** The window follows the stack back up as well, because the next descent may have larger frames. */
@cold
function moveWindow(): bool {
  const headroom = thread.nativeHeadroom;
  const isUntried = headroom <= thread.nativeFloor && !isProven(DEFAULT_NATIVE_HEADROOM - headroom + WINDOW_UNITS);
  if (isUntried && (headroom <= 0 || !hostHasStack(TRIAL_LEVELS))) return false;
  thread.nativeFloor = headroom - WINDOW_UNITS;
  return true;
}

@inline
export function hasNativeRoom(): bool {
  return <u32>(thread.nativeHeadroom - thread.nativeFloor - 1) < <u32>WINDOW_UNITS || moveWindow();
}

/** Native code that can recurse without limit calls this first, and `leaveNative` afterwards if it succeeded. */
@inline
export function enterNative(): Status {
  if (!hasNativeRoom()) return raiseRecursionError();
  thread.nativeHeadroom--;
  return true;
}

@inline
export function leaveNative(): void {
  thread.nativeHeadroom++;
}
