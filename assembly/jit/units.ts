// Compiled code, as the core keeps it: how it is installed, what it assumes, and how it is dropped. See docs/jit.md.

import { PyCode } from "../eval/code";
import { ForNextInstruction, genericFormOf, JumpInstruction, Op } from "../generated/instructions";
import { AddressList } from "../heap/address-list";
import { AddressTable } from "../heap/address-table";
import { free, tryAllocate } from "../heap/allocator";
import { Contents } from "../heap/blocks";
import { Interrupt, requestInterrupt } from "../heap/interrupts";
import { addressOf, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { visit } from "../heap/walk";
import { isType } from "../object/type";
import { typeOf } from "../object/value";
import { functionType, nativeFunctionType } from "../types/functions/callables";
import { moduleType } from "../types/module";

const STACK_SIZE: usize = 256 << 10;
/**
 * A function with a larger frame is always called with one. The reserve has to hold the frames of the deepest compiled
 * calls, of which there are 1,200, each with up to six inlined calls of at most 1 KB.
 */
export const LARGEST_DEFERRED_FRAME: usize = 4096;
/** The stack size of a unit that is not installed, for which there is never room. */
const NO_ROOM: u32 = u32.MAX_VALUE;
/** In `compiled.watched`, beside twice the number of changes. */
const WATCHED: usize = 1;

//  0 header | 4 target | 8 entry | ... | routes | assumptions | inlined code | sites
/**
 * An instruction that enters compiled code in place of `target`. It lives as long as its code object.
 *
 * The code is a Wasm function (frame, spill): Owned. It gives what the frame returns or yields, or else PENDING with
 * everything written back, for the interpreter to go on in `thread.frame`.
 */
@unmanaged
export class CompiledUnit extends JumpInstruction {
  /** A function table index. */
  entry: u32;
  /** The bytes of `compiled.stack` that it needs. */
  stackSize: u32;
  code: PyCode;
  next: CompiledUnit | null;
  failures: i32;
  /** It starts at a call, and has a ShadowFrame. Any other works in the frame that it finds. */
  isFunction: i32;
  parameterCount: i32;
  /** A bit for each parameter that it assigns to, and so has to own. */
  rebound: u32;
  /** It has left at its own first instruction, which is now the interpreter's to run. */
  standsAside: i32;
  routeCount: i32;
  assumptionCount: i32;
  inlinedCount: i32;

  /** Its lists are one row of words. */
  @inline
  word(index: i32): usize {
    return load<usize>(changetype<usize>(this) + (index << 2), offsetof<CompiledUnit>());
  }

  inlined(index: i32): PyCode {
    return changetype<PyCode>(this.word(this.routeCount + this.assumptionCount + index));
  }
}

@unmanaged
export class CompiledCode {
  /** Where compiled code keeps what has no place in a frame. It grows upwards from `stack`. */
  top: usize;
  end: usize;
  stack: usize;
  /** How to deliver the result of a call after which compiled code has to leave. */
  resultMode: usize;
}

export const compiled = staticData<CompiledCode>();
const installedUnits = staticData<AddressList>();
/** By the address of a type, a function, a namespace or a value in one. */
const watched = staticData<AddressTable>();

@external("krait", "forgetCode")
declare function hostForgetCode(serial: u32): void;

/** A zeroed unit, with room for this many words after it. Gives null if there is no memory. */
export function newUnit(wordCount: i32): CompiledUnit | null {
  if (!compiled.stack) {
    compiled.stack = compiled.top = tryAllocate(STACK_SIZE, Contents.Bytes);
    if (!compiled.stack) return null;
    compiled.end = compiled.stack + STACK_SIZE;
  }
  const unit = tryAllocate(offsetof<CompiledUnit>() + (wordCount << 2), Contents.Bytes);
  if (unit) memory.fill(unit, 0, offsetof<CompiledUnit>());
  return changetype<CompiledUnit | null>(unit);
}

/** Points each of a unit's routes, which are words that hold its target, at an address. */
function route(unit: CompiledUnit, address: usize): void {
  const isOn = address != unit.target;
  for (let index = 0; index < unit.routeCount; index++) store<usize>(unit.word(index), address);
  const loop = changetype<ForNextInstruction>(unit.target);
  if (unit.isFunction) {
    unit.code.direct = isOn && unit.code.frameSize <= LARGEST_DEFERRED_FRAME ? unit : null;
  } else if (genericFormOf(loop.opcode) == Op.ForNext) {
    loop.unit = address;
    loop.opcode = <u8>(isOn ? Op.ForNextCompiled : Op.ForNext);
    loop.countdown &= 15;
  }
}

/** Takes a unit that the host has filled in. It is not entered if there is no memory to watch its assumptions. */
export function installUnit(unit: CompiledUnit): bool {
  const stackSize = unit.stackSize;
  unit.opcode = <u8>Op.EnterCompiled;
  unit.stackSize = NO_ROOM;
  unit.next = unit.code.units;
  unit.code.units = unit;
  for (let index = 0; index < unit.inlinedCount; index++) retain(unit.inlined(index));
  for (let index = 0; index < unit.assumptionCount; index++) {
    const address = unit.word(unit.routeCount + index);
    if (!watched.set(address, watched.get(address) | WATCHED)) return false;
  }
  if (!installedUnits.push(changetype<usize>(unit))) return false;
  unit.stackSize = stackSize;
  route(unit, changetype<usize>(unit));
  return true;
}

/** Nothing enters the unit again. It may still be running. */
export function dropUnit(unit: CompiledUnit): void {
  if (unit.stackSize == NO_ROOM) return;
  unit.stackSize = NO_ROOM;
  installedUnits.remove(changetype<usize>(unit));
  route(unit, unit.target);
}

/** The instruction that a jump's target stands for. */
export function uncompiled(target: usize): usize {
  const unit = changetype<CompiledUnit>(target);
  return <Op>unit.opcode == Op.EnterCompiled ? unit.target : target;
}

export function visitUnits(code: PyCode): void {
  for (let unit = code.units; unit; unit = unit.next) {
    for (let index = 0; index < unit.inlinedCount; index++) visit(unit.inlined(index));
  }
}

export function freeUnits(code: PyCode): void {
  if (code.isKnownToHost) hostForgetCode(code.serial);
  code.isKnownToHost = false;
  for (let unit = code.units; unit; unit = code.units) {
    code.units = unit.next;
    dropUnit(unit);
    for (let index = 0; index < unit.inlinedCount; index++) release(unit.inlined(index));
    free(changetype<usize>(unit));
  }
}

function assumes(unit: CompiledUnit, address: usize): bool {
  for (let index = 0; index < unit.assumptionCount; index++) {
    if (unit.word(unit.routeCount + index) == address) return true;
  }
  return false;
}

/** With an address of 0, drops every unit. Code that is running leaves when it next looks at the interrupts. */
export function dropDependents(address: usize): void {
  if (address && !(watched.get(address) & WATCHED)) return;
  if (address) watched.set(address, watched.get(address) + 1);
  for (let index = installedUnits.length - 1; index >= 0; index--) {
    const unit = changetype<CompiledUnit>(installedUnits.at(index));
    if (!address || assumes(unit, address)) dropUnit(unit);
  }
  if (compiled.top != compiled.stack) requestInterrupt(Interrupt.Deoptimize);
}

/** Call when something that compiled code may take for granted is about to change, or to die. */
@inline
export function noteChange<T>(subject: T): void {
  if (compiled.stack) dropDependents(addressOf(subject));
}

/** How often something has changed while it was being watched. */
export function changesOf(address: usize): i32 {
  return <i32>(watched.get(address) >> 1);
}

/** For a variable that compiled code stores to, which no other code may then take for a constant. */
export function markVariable(address: usize): bool {
  dropDependents(address);
  return watched.set(address, max<usize>(watched.get(address), 2));
}

/** Whether compiled code takes a global with this value for a constant. */
export function isDefinition(value: Value): bool {
  const type = typeOf(value);
  return type == functionType || type == nativeFunctionType || type == moduleType || isType(value);
}

export function noteRebinding(address: usize): void {
  if (isDefinition(load<Value>(address))) noteChange(address);
}
