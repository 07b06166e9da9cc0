// From the code of `re._compiler` to a program. A script can forge that code, so this checks all of it, and makes
// every jump itself, from the code's nesting.
//
// Each function takes the address of a construct and a bound, and gives the address after it, or 0 on failure. If no
// exception is set then, the code is invalid.

import { spendFuel } from "../../eval/fuel";
import { enterNative, leaveNative } from "../../eval/stack";
import { tryReallocate, usableSize } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import {
  characterTestEnd,
  followSreSkip,
  passesCharacterTest,
  SreAnchor,
  SreCode,
  sreWord,
  treatsWideAlike,
} from "./code";
import { analyzeRegex, FIRST_GROUP_REGISTER, RegexOperation, RegexProgram, RegexSet, StepSize } from "./program";
import { Status } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { allocateBytes, reallocateBytes } from "../../object/memory";
import { PyBytes } from "../../types/bytes/bytes";
import { RuntimeError } from "../../types/exceptions/hierarchy";

/** Adds a zeroed step and gives its offset. `translateConstruct` has made room. */
function emit(program: RegexProgram, operation: RegexOperation, size: StepSize, operand: i32 = 0): i32 {
  const offset = program.size;
  zeroWords(program.steps + offset, size);
  const step = program.at(offset);
  step.operation = <u8>operation;
  step.operand = operand;
  program.size += size;
  if (size == StepSize.WithGuard) {
    step.third = program.lastGuarded;
    program.lastGuarded = offset;
  }
  return offset;
}

function emitLong(program: RegexProgram, operation: RegexOperation, operand: i32, second: i32): i32 {
  const offset = emit(program, operation, StepSize.Long, operand);
  program.at(offset).second = second;
  return offset;
}

/** A Fork whose first way is the next step. */
function emitFork(program: RegexProgram): i32 {
  return emit(program, RegexOperation.Fork, StepSize.WithGuard, StepSize.WithGuard);
}

/** Makes the second way of a Fork or an IfGroup lead to the step that comes next. */
function landSecond(program: RegexProgram, offset: i32): void {
  program.at(offset).second = program.size - offset;
}

function newRegisterPair(program: RegexProgram): i32 {
  program.registerBytes += 8;
  return program.registerBytes - 8;
}

function emitFence(program: RegexProgram): i32 {
  const registers = newRegisterPair(program);
  emit(program, RegexOperation.Fence, StepSize.Short, registers);
  return registers;
}

/** More than a construct emits before, between or after its parts. */
const ROOM = 256;

function makeRoom(program: RegexProgram): Status {
  if (program.steps && usableSize(program.steps) >= <usize>(program.size + ROOM)) return true;
  const steps = reallocateBytes(program.steps, <i64>program.size + (program.size >> 1) + ROOM);
  if (steps) program.steps = steps;
  return steps != 0;
}

function fillSet(set: RegexSet, test: usize): void {
  for (let character: u32 = 0; character < 256; character++) {
    if (passesCharacterTest(test, character)) set.add(character);
  }
  set.wide = treatsWideAlike(test) ? <usize>passesCharacterTest(test, 256) : test;
}

function countAt(code: usize, index: u32): i32 {
  return <i32>min<u32>(sreWord(code, index), i32.MAX_VALUE);
}

/** Translates the constructs up to `end`, and leaves room for more steps. */
function translateSequence(program: RegexProgram, code: usize, end: usize): Status {
  if (!enterNative()) return false;
  while (code && code < end) code = makeRoom(program) && spendFuel(16) ? translateConstruct(program, code, end) : 0;
  leaveNative();
  return code == end && makeRoom(program);
}

/** Translates a body whose last word, before `after`, is Success. */
function translateBody(program: RegexProgram, code: usize, after: usize): Status {
  return sreWord(after - 4) == SreCode.Success && translateSequence(program, code, after - 4);
}

//  Branch { skip body Jump skip } Failure
function translateBranch(program: RegexProgram, code: usize, end: usize): usize {
  // Until the end is known, each Jump holds the offset of the one before.
  let lastJump = -1;
  let target: usize = 0;
  for (code += 4; code < end && sreWord(code);) {
    const next = followSreSkip(code, end - 4, 3);
    if (!next || sreWord(next - 8) != SreCode.Jump) return 0;
    if (lastJump < 0) target = followSreSkip(next - 4, end, 2);
    if (!target || target != followSreSkip(next - 4, end, 2)) return 0;
    const fork = sreWord(next) ? emitFork(program) : -1;
    if (!translateSequence(program, code + 4, next - 8)) return 0;
    if (fork >= 0) {
      lastJump = emit(program, RegexOperation.Jump, StepSize.Short, lastJump);
      landSecond(program, fork);
    }
    code = next;
  }
  if (code >= end || (target && target != code + 4)) return 0;
  if (!target) emit(program, RegexOperation.Fail, StepSize.Short);
  while (lastJump >= 0) {
    const jump = program.at(lastJump);
    const previous = jump.operand;
    jump.operand = program.size - lastJump;
    lastJump = previous;
  }
  return code + 4;
}

//  RepeatOne skip least most test Success
function translateRun(program: RegexProgram, code: usize, end: usize, operation: RegexOperation): usize {
  const after = followSreSkip(code + 4, end, 5);
  if (!after || sreWord(code, 2) > sreWord(code, 3) || sreWord(after - 4) != SreCode.Success) return 0;
  if (characterTestEnd(code + 16, after - 4) != after - 4) return 0;
  const step = program.at(emit(program, operation, StepSize.WithGuard, countAt(code, 2)));
  step.second = countAt(code, 3);
  fillSet(step.set, code + 16);
  return after;
}

/** Whether every way from one offset to the program's present end consumes a character. It may err towards no. */
function alwaysAdvances(program: RegexProgram, offset: i32, depth: i32): bool {
  while (offset < program.size) {
    const step = program.at(offset);
    switch (<i32>step.operation) {
      case RegexOperation.Character:
      case RegexOperation.Set:
        return true;
      case RegexOperation.Anchor:
        offset += StepSize.Short;
        break;
      case RegexOperation.Mark:
        offset += StepSize.Long;
        break;
      case RegexOperation.Jump:
        if (step.operand < 0) return false;
        offset += step.operand;
        break;
      case RegexOperation.Fork:
        if (--depth < 0 || !alwaysAdvances(program, offset + step.operand, depth)) return false;
        offset += step.second;
        break;
      case RegexOperation.Greedy:
      case RegexOperation.Lazy:
      case RegexOperation.Possessive:
        if (step.operand) return true;
        offset += StepSize.WithGuard;
        break;
      default:
        return false;
    }
  }
  return false;
}

//  Repeat skip least most body MaxUntil    becomes    StartLoop Count Fork body Jump
function translateLoop(program: RegexProgram, code: usize, end: usize): usize {
  const until = followSreSkip(code + 4, end - 4, 3);
  if (!until || sreWord(code, 2) > sreWord(code, 3)) return 0;
  const isPossessive = sreWord(code) == SreCode.PossessiveRepeat;
  const isLazy = !isPossessive && sreWord(until) == SreCode.MinUntil;
  if (!isLazy && sreWord(until) != <u32>(isPossessive ? SreCode.Success : SreCode.MaxUntil)) return 0;
  const least = countAt(code, 2);
  const most = countAt(code, 3);
  const repeats = least != 0 || most != 1;

  const outerFence = isPossessive ? emitFence(program) : 0;
  const start = program.size;
  if (repeats) {
    const registers = newRegisterPair(program);
    emit(program, RegexOperation.StartLoop, StepSize.Short, registers);
    const count = emitLong(program, RegexOperation.Count, registers, least);
    program.at(count).third = most;
  }
  const fork = emitFork(program);
  const innerFence = isPossessive ? emitFence(program) : 0;
  const body = program.size;
  if (!translateSequence(program, code + 16, until)) return 0;
  const needsCount = least > 1 || most != i32.MAX_VALUE || !alwaysAdvances(program, body, 8);
  if (isPossessive) emitLong(program, RegexOperation.Cut, innerFence, 0);
  if (repeats) {
    emit(program, RegexOperation.Jump, StepSize.Short, (needsCount ? fork - StepSize.Long : fork) - program.size);
    if (!needsCount) {
      const entry = program.at(start);
      entry.operation = <u8>RegexOperation.Jump;
      entry.operand = fork - start + (least ? StepSize.WithGuard : 0);
    }
  }
  landSecond(program, fork);
  if (isLazy) {
    const step = program.at(fork);
    step.operand = step.second;
    step.second = StepSize.WithGuard;
  }
  if (isPossessive) emitLong(program, RegexOperation.Cut, outerFence, 0);
  return until + 4;
}

//  Assert skip distanceBack body Success
function translateAssertion(program: RegexProgram, code: usize, end: usize): usize {
  const after = followSreSkip(code + 4, end, 3);
  if (!after) return 0;
  const fence = emitFence(program);
  const fork = sreWord(code) == SreCode.AssertNot ? emitFork(program) : -1;
  if (sreWord(code, 2)) emit(program, RegexOperation.Back, StepSize.Short, countAt(code, 2));
  if (!translateBody(program, code + 12, after)) return 0;
  emitLong(program, RegexOperation.Cut, fence, 1);
  if (fork >= 0) {
    emit(program, RegexOperation.Fail, StepSize.Short);
    landSecond(program, fork);
  }
  return after;
}

//  GroupExists group skip yes [ Jump skip no ]
function translateCondition(program: RegexProgram, code: usize, end: usize, registers: i32): usize {
  // This skip counts from the word before it.
  const target = code + 8 < end ? followSreSkip(code + 8, end + 4, 2) : 0;
  if (!target) return 0;
  const yesEnd = target - 4;
  const condition = emitLong(program, RegexOperation.IfGroup, registers, 0);
  // An operand can look like a Jump, so only walking the constructs tells whether there is one.
  code += 12;
  if (!enterNative()) return 0;
  while (code && code < yesEnd && !(code == yesEnd - 8 && sreWord(code) == SreCode.Jump)) {
    code = makeRoom(program) ? translateConstruct(program, code, yesEnd) : 0;
  }
  leaveNative();
  if (!code || !makeRoom(program)) return 0;
  if (code == yesEnd) {
    landSecond(program, condition);
    return yesEnd;
  }
  const after = followSreSkip(code + 4, end, 1);
  const jump = emit(program, RegexOperation.Jump, StepSize.Short);
  landSecond(program, condition);
  if (!after || !translateSequence(program, yesEnd, after)) return 0;
  program.at(jump).operand = program.size - jump;
  return after;
}

function translateConstruct(program: RegexProgram, code: usize, end: usize): usize {
  const kind = <i32>sreWord(code);
  const hasOperand = code + 8 <= end;
  const operand = sreWord(code, 1);
  switch (kind) {
    case SreCode.Failure:
      emit(program, RegexOperation.Fail, StepSize.Short);
      return code + 4;
    case SreCode.Literal:
      emit(program, RegexOperation.Character, StepSize.Short, operand);
      return hasOperand ? code + 8 : 0;
    case SreCode.At:
      emit(program, RegexOperation.Anchor, StepSize.Short, operand);
      return hasOperand && operand < <u32>SreAnchor.Count ? code + 8 : 0;
    case SreCode.Mark: {
      const closedGroup = operand & 1 ? (operand >> 1) + 1 : 0;
      emitLong(program, RegexOperation.Mark, FIRST_GROUP_REGISTER + ((operand + 2) << 2), closedGroup);
      return hasOperand && operand >> 1 < <u32>program.groupCount ? code + 8 : 0;
    }
    case SreCode.GroupExists:
    case SreCode.GroupReference:
    case SreCode.GroupReferenceIgnore:
    case SreCode.GroupReferenceLocaleIgnore:
    case SreCode.GroupReferenceUnicodeIgnore: {
      if (!hasOperand || operand >= <u32>program.groupCount) return 0;
      const registers = FIRST_GROUP_REGISTER + ((<i32>operand + 1) << 3);
      program.hasReferences = true;
      if (kind == SreCode.GroupExists) return translateCondition(program, code, end, registers);
      emitLong(program, RegexOperation.Reference, registers, kind);
      return code + 8;
    }
    case SreCode.Info: {
      // Of its hints only the shortest length is used. The rest is worked out from the program.
      const after = followSreSkip(code + 4, end, 4);
      if (after && !program.size) program.shortestMatch = countAt(code, 3);
      return after;
    }
    case SreCode.Branch:
      return translateBranch(program, code, end);
    case SreCode.RepeatOne:
      return translateRun(program, code, end, RegexOperation.Greedy);
    case SreCode.MinRepeatOne:
      return translateRun(program, code, end, RegexOperation.Lazy);
    case SreCode.PossessiveRepeatOne:
      return translateRun(program, code, end, RegexOperation.Possessive);
    case SreCode.Repeat:
    case SreCode.PossessiveRepeat:
      return translateLoop(program, code, end);
    case SreCode.Assert:
    case SreCode.AssertNot:
      return translateAssertion(program, code, end);
    case SreCode.AtomicGroup: {
      const after = followSreSkip(code + 4, end, 2);
      const fence = emitFence(program);
      if (!after || !translateBody(program, code + 8, after)) return 0;
      emitLong(program, RegexOperation.Cut, fence, 0);
      return after;
    }
    default: {
      const after = characterTestEnd(code, end);
      if (after) fillSet(program.at(emit(program, RegexOperation.Set, StepSize.WithSet)).set, code);
      return after;
    }
  }
}

export const MAX_REGEX_GROUPS: i64 = 0x3fffffff;

/** The program for some code, which must outlive it. */
export function translateRegex(code: PyBytes, groupCount: i64): RegexProgram | null {
  if (<u64>groupCount > <u64>MAX_REGEX_GROUPS || !code.length) return raise(RuntimeError, "invalid SRE code");
  if (groupCount > <i64>(MAX_ALLOCATION >> 4)) return raiseMemoryError();
  const size = offsetof<RegexProgram>() + offsetof<RegexSet>();
  using program = changetype<RegexProgram | null>(allocateBytes(size));
  if (!program) return null;
  memory.fill(changetype<usize>(program), 0, size);
  program.opening = changetype<RegexSet>(changetype<usize>(program) + offsetof<RegexProgram>());
  program.groupCount = <i32>groupCount;
  program.registerBytes = FIRST_GROUP_REGISTER + ((<i32>groupCount + 1) << 3);
  program.lastGuarded = -1;
  if (!translateBody(program, code.data, code.data + code.length)) {
    if (errorOccurred()) return null;
    return raise(RuntimeError, "invalid SRE code");
  }
  emit(program, RegexOperation.Accept, StepSize.Short);
  program.steps = tryReallocate(program.steps, program.size, Contents.Bytes);
  program.registers = allocateBytes(program.registerBytes);
  if (!program.registers || !analyzeRegex(program)) return null;
  return program;
}
