// A backtracking machine. Its stack, in the heap, holds the choices that are still open and the old values of the
// registers that have changed since. It is compiled once for each width `T` of the subject's characters.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { free } from "../../heap/allocator";
import { staticData } from "../../heap/static-data";
import { foldForRegex, isRegexWord, SreAnchor, SreCode } from "./code";
import { LAST_GROUP_REGISTER, RegexOperation, RegexProgram, RegexSet, RegexStep, StepSize } from "./program";
import { RegexSubject } from "./subject";
import { char, Status, Truth } from "../../object/declarations";
import { reallocateBytes } from "../../object/memory";
import { characterAt, equalRuns } from "../../types/text/characters";
import { findRun } from "../../types/text/search";

export const enum RegexMode {
  /** Only at the start. */
  Match = 0,
  /** The match must reach the end. */
  Whole = 1,
  /** At the first position from the start on where there is one. */
  Search = 2,
  /** An empty match at the start does not count. */
  MustAdvance = 4,
}

const enum Resumption {
  /** Go on at the step. */
  Proceed,
  /** The step is Greedy: give characters back, but not those before the bound. */
  Retreat,
  /** The step is Lazy: take more characters, up to the bound. */
  Advance,
}

//  0 step | 4 position | 8 bound | 12 resumption
@unmanaged
class Choice {
  step: RegexStep;
  position: i32;
  bound: i32;
  resumption: Resumption;
}

//  0 first | 4 firstValue | 8 second | 12 secondValue
/** Restores two registers. The address of the first has 1 added, which tells this from a Choice. */
@unmanaged
class Undo {
  first: usize;
  firstValue: i32;
  second: usize;
  secondValue: i32;
}

const ENTRY_SIZE: usize = 16;
const KEPT_STACK_SIZE: usize = 16384;

/** Matching runs no Python, so one stack serves. */
@unmanaged
class Stack {
  base: usize;
  size: usize;
}

const stack = staticData<Stack>();

function growStack(): Status {
  const size = max<i64>(<i64>stack.size + (stack.size >> 1), KEPT_STACK_SIZE) & -16;
  const base = reallocateBytes(stack.base, size);
  if (!base) return false;
  stack.base = base;
  stack.size = <usize>size;
  return true;
}

@inline
function pushChoice(top: usize, step: RegexStep, position: i32, bound: i32, resumption: Resumption): usize {
  const choice = changetype<Choice>(top);
  choice.step = step;
  choice.position = position;
  choice.bound = bound;
  choice.resumption = resumption;
  return top + ENTRY_SIZE;
}

@inline
function pushUndo(top: usize, first: usize, second: usize): usize {
  const undo = changetype<Undo>(top);
  undo.first = first + 1;
  undo.firstValue = load<i32>(first);
  undo.second = second;
  undo.secondValue = load<i32>(second);
  return top + ENTRY_SIZE;
}

/** Removes the choices from `floor` up, and gives the new top. */
function dropChoices(floor: usize, top: usize): usize {
  for (let entry = floor; entry < top; entry += ENTRY_SIZE) {
    if (!(load<usize>(entry) & 1)) continue;
    v128.store(floor, v128.load(entry));
    floor += ENTRY_SIZE;
  }
  return floor;
}

@inline
function read<T>(data: usize, position: i32): u32 {
  return <u32>load<T>(data + ((<usize>position) << alignof<T>()));
}

@inline
function holds<T>(set: RegexSet, data: usize, position: i32): bool {
  return sizeof<T>() == 1 ? set.hasNarrow(read<T>(data, position)) : set.has(read<T>(data, position));
}

@inline
function admits<T>(guard: RegexSet, data: usize, position: i32, end: i32): bool {
  return position < end ? holds<T>(guard, data, position) : guard.admitsEnd;
}

/** The first position before `limit` whose character is in the set, or is not if `flip` is 0xffff; else `limit`. */
function scan<T>(set: RegexSet, data: usize, start: i32, limit: i32, flip: i32): i32 {
  let position = start;
  if (sizeof<T>() == 1) {
    for (; position < limit; position += 16) {
      // Near the limit the load starts early, where there is always memory, rather than run past it.
      const from = min(position, limit - 16);
      const bits = (set.select(v128.load(data + from)) ^ flip) >> (position - from);
      if (!bits) continue;
      position += ctz(bits);
      break;
    }
    position = min(position, limit);
  } else {
    while (position < limit && holds<T>(set, data, position) == (flip != 0)) {
      position++;
      if (sizeof<T>() != 2 || read<T>(data, position - 1) > 0xff) continue;
      // Wide text is often mostly Latin-1, which can be taken in blocks as far as the next wide character.
      for (let bits = 0; !bits && position + 8 <= limit; position += ctz(bits | 0x100)) {
        const block = v128.load(data + (position << 1));
        const wide = i16x8.bitmask(i16x8.gt_u(block, i16x8.splat(0xff)));
        bits = ((set.select(i8x16.narrow_i16x8_u(block, block)) ^ flip) | wide) & 0xff;
      }
    }
  }
  chargeForScan(position - start);
  return position;
}

/** Where a run of the set's characters ends. */
@inline
function endOfRun<T>(set: RegexSet, data: usize, position: i32, limit: i32): i32 {
  if (position >= limit || !holds<T>(set, data, position)) return position;
  return position + 1 == limit ? limit : scan<T>(set, data, position + 1, limit, 0xffff);
}

/** The last position down to `bound` that the guard admits, or one less than that. */
@inline
function retreat<T>(guard: RegexSet, data: usize, start: i32, bound: i32, end: i32): i32 {
  let position = start;
  while (position >= bound && !admits<T>(guard, data, position, end)) position--;
  chargeForScan(start - position);
  return position;
}

/** The first position up to `bound` that a Lazy step can reach and its guard admits, or -1. */
function advance<T>(step: RegexStep, data: usize, start: i32, bound: i32, end: i32): i32 {
  let position = start;
  let isFound = true;
  for (; !admits<T>(step.guard, data, position, end); position++) {
    isFound = position < bound && holds<T>(step.set, data, position);
    if (!isFound) break;
  }
  chargeForScan(position - start);
  return isFound ? position : -1;
}

function isAt<T>(anchor: SreAnchor, data: usize, position: i32, end: i32): bool {
  switch (anchor) {
    case SreAnchor.Beginning:
    case SreAnchor.BeginningOfString:
      return !position;
    case SreAnchor.BeginningOfLine:
      return !position || read<T>(data, position - 1) == char("\n");
    case SreAnchor.End:
      return position == end || (position == end - 1 && read<T>(data, position) == char("\n"));
    case SreAnchor.EndOfLine:
      return position == end || (position < end && read<T>(data, position) == char("\n"));
    case SreAnchor.EndOfString:
      return position == end;
    default: {
      const isUnicode = anchor >= SreAnchor.UnicodeBoundary;
      const followsWord = position > 0 && isRegexWord(read<T>(data, position - 1), isUnicode);
      const startsWord = position < end && isRegexWord(read<T>(data, position), isUnicode);
      const wantsBoundary =
        anchor == SreAnchor.UnicodeBoundary || anchor == SreAnchor.Boundary || anchor == SreAnchor.LocaleBoundary;
      return (followsWord != startsWord) == wantsBoundary;
    }
  }
}

function repeatsText(code: SreCode, text: usize, earlier: usize, shift: i32, length: i32): bool {
  chargeForScan(length);
  if (code == SreCode.GroupReference) return equalRuns(text, shift, earlier, shift, length);
  const isUnicode = code == SreCode.GroupReferenceUnicodeIgnore;
  for (let index = 0; index < length; index++) {
    const character = foldForRegex(characterAt(text, shift, index), isUnicode);
    if (character != foldForRegex(characterAt(earlier, shift, index), isUnicode)) return false;
  }
  return true;
}

/** The first position from `start` on at which a match may begin, or -1. */
@inline
function findOpening<T>(program: RegexProgram, data: usize, start: i32, end: i32): i32 {
  if (end - start < program.shortestMatch) return -1;
  const prefix = program.prefix;
  if (prefix) {
    const shift = <i32>alignof<T>();
    const found = findRun(data + (start << shift), end - start, shift, prefix.data, prefix.length, prefix.shift);
    chargeForScan(found < 0 ? end - start : found + prefix.length);
    return found < 0 ? -1 : start + found;
  }
  if (admits<T>(program.opening, data, start, end)) return start;
  const position = scan<T>(program.opening, data, start, end, 0);
  return position < end ? position : -1;
}

function execute<T>(program: RegexProgram, data: usize, origin: i32, end: i32, mode: RegexMode): Truth {
  const registers = program.registers;
  let top = stack.base;
  let ceiling = top + stack.size;
  let start = origin;
  // A failed attempt leaves the registers as it found them.
  while (true) {
    let step = program.at(0);
    let position = start;
    if (mode & RegexMode.Search) {
      start = findOpening<T>(program, data, start, end);
      if (start < 0) return 0;
      step = step.after(program.prefixSteps * StepSize.Short);
      position = start + program.prefixSteps;
    }

    while (true) {
      if (top == ceiling) {
        const height = stack.size;
        if (!growStack()) return -1;
        top = stack.base + height;
        ceiling = stack.base + stack.size;
      }
      // A step that succeeds continues the loop, and one that fails breaks out of the switch.
      switch (<i32>step.operation) {
        case RegexOperation.Fail:
          break;
        case RegexOperation.Accept:
          if (mode & RegexMode.Whole && position != end) break;
          if (mode & RegexMode.MustAdvance && position == origin) break;
          program.spans.put(0, start, position);
          return 1;
        case RegexOperation.Character:
          if (position >= end || read<T>(data, position) != <u32>step.operand) break;
          position++;
          step = step.after(StepSize.Short);
          continue;
        case RegexOperation.Set:
          if (position >= end || !holds<T>(step.set, data, position)) break;
          position++;
          step = step.after(StepSize.WithSet);
          continue;
        case RegexOperation.Anchor:
          if (!isAt<T>(step.operand, data, position, end)) break;
          step = step.after(StepSize.Short);
          continue;
        case RegexOperation.Mark:
          top = pushUndo(top, registers + step.operand, registers + LAST_GROUP_REGISTER);
          store<i32>(registers + step.operand, position);
          if (step.second) store<i32>(registers + LAST_GROUP_REGISTER, step.second);
          step = step.after(StepSize.Long);
          continue;
        case RegexOperation.Jump:
          if (!spendFuel(1)) return -1;
          step = step.after(step.operand);
          continue;
        case RegexOperation.Fork: {
          const second = step.after(step.second);
          const allowsSecond = admits<T>(step.guard, data, position, end);
          if (admits<T>(step.set, data, position, end)) {
            if (allowsSecond) top = pushChoice(top, second, position, 0, Resumption.Proceed);
            step = step.after(step.operand);
            continue;
          }
          if (!allowsSecond) break;
          step = second;
          continue;
        }
        case RegexOperation.Greedy:
        case RegexOperation.Possessive: {
          if (step.operand > end - position) break;
          const bound = position + step.operand;
          position = endOfRun<T>(step.set, data, position, position + min(step.second, end - position));
          if (step.operation == RegexOperation.Greedy && <usize>step.finalWidth < sizeof<T>()) {
            position = retreat<T>(step.guard, data, position, bound, end);
            if (position > bound) top = pushChoice(top, step, position, bound, Resumption.Retreat);
          }
          if (position < bound) break;
          step = step.after(StepSize.WithGuard);
          continue;
        }
        case RegexOperation.Lazy: {
          if (step.operand > end - position) break;
          const least = position + step.operand;
          const bound = position + min(step.second, end - position);
          if (endOfRun<T>(step.set, data, position, least) < least) break;
          position = advance<T>(step, data, least, bound, end);
          if (position < 0) break;
          if (position < bound) top = pushChoice(top, step, position, bound, Resumption.Advance);
          step = step.after(StepSize.WithGuard);
          continue;
        }
        case RegexOperation.StartLoop: {
          const loop = registers + step.operand;
          top = pushUndo(top, loop, loop + 4);
          store<i32>(loop, 0);
          store<i32>(loop, -1, 4);
          step = step.after(StepSize.Short);
          continue;
        }
        case RegexOperation.Count: {
          const loop = registers + step.operand;
          const count = load<i32>(loop);
          const fork = step.after(StepSize.Long);
          const isOptional = count >= step.second;
          if (isOptional && (count >= step.third || position == load<i32>(loop, 4))) {
            step = fork.after(max(fork.operand, fork.second));
            continue;
          }
          top = pushUndo(top, loop, loop + 4);
          store<i32>(loop, count + 1);
          if (isOptional) store<i32>(loop, position, 4);
          step = isOptional ? fork : fork.after(StepSize.WithGuard);
          continue;
        }
        case RegexOperation.Fence:
          // Nothing comes back to between a Fence and its Cut, so these need no Undo.
          store<usize>(registers + step.operand, top - stack.base);
          store<i32>(registers + step.operand, position, 4);
          step = step.after(StepSize.Short);
          continue;
        case RegexOperation.Cut:
          top = dropChoices(stack.base + load<usize>(registers + step.operand), top);
          if (step.second) position = load<i32>(registers + step.operand, 4);
          step = step.after(StepSize.Long);
          continue;
        case RegexOperation.Back:
          if (position < step.operand) break;
          position -= step.operand;
          step = step.after(StepSize.Short);
          continue;
        default: {
          const from = load<i32>(registers + step.operand);
          const length = load<i32>(registers + step.operand, 4) - from;
          const hasMatched = from >= 0 && length >= 0;
          if (step.operation == RegexOperation.IfGroup) {
            step = step.after(hasMatched ? StepSize.Long : step.second);
            continue;
          }
          const shift = <i32>alignof<T>();
          if (!hasMatched || length > max(end - position, 0)) break;
          if (!repeatsText(step.second, data + (position << shift), data + (from << shift), shift, length)) break;
          position += length;
          step = step.after(StepSize.Long);
          continue;
        }
      }

      if (!spendFuel(1)) return -1;
      position = -1;
      while (position < 0 && top != stack.base) {
        top -= ENTRY_SIZE;
        if (load<usize>(top) & 1) {
          const undo = changetype<Undo>(top);
          store<i32>(undo.first - 1, undo.firstValue);
          store<i32>(undo.second, undo.secondValue);
          continue;
        }
        const choice = changetype<Choice>(top);
        step = choice.step;
        if (choice.resumption == Resumption.Proceed) {
          position = choice.position;
          break;
        }
        if (choice.resumption == Resumption.Retreat) {
          position = retreat<T>(step.guard, data, choice.position - 1, choice.bound, end);
          if (position < choice.bound) position = -1;
        } else if (holds<T>(step.set, data, choice.position)) {
          position = advance<T>(step, data, choice.position + 1, choice.bound, end);
        }
        choice.position = position;
        if (position >= 0 && position != choice.bound) top += ENTRY_SIZE;
        step = step.after(StepSize.WithGuard);
      }
      if (position < 0) break;
    }

    if (!(mode & RegexMode.Search)) return 0;
    const run = program.leadingRun;
    start = (run ? endOfRun<T>(run.set, data, start, end) : start) + 1;
  }
}

/** Looks for a match from `start` up to `end`. One that is found is in `program.spans`. */
export function runRegex(program: RegexProgram, subject: RegexSubject, start: i32, end: i32, mode: RegexMode): Truth {
  if (program.shortestMatch && end - start < program.shortestMatch) return 0;
  if (program.isAnchored) {
    if (start) return 0;
    mode &= ~RegexMode.Search;
  }
  const spans = program.spans;
  store<i32>(program.registers + LAST_GROUP_REGISTER, 0);
  for (let group = 1; group <= program.groupCount; group++) spans.put(group, -1, -1);
  chargeForScan(program.groupCount);
  const data = subject.data;
  const shift = subject.shift;
  let found: Truth;
  if (!shift) found = execute<u8>(program, data, start, end, mode);
  else if (shift == 1) found = execute<u16>(program, data, start, end, mode);
  else found = execute<u32>(program, data, start, end, mode);
  if (stack.size > KEPT_STACK_SIZE) {
    free(stack.base);
    stack.base = stack.size = 0;
  }
  // Only forged code leaves a group half open.
  for (let group = 1; found > 0 && group <= program.groupCount; group++) {
    if (spans.start(group) < 0 || spans.end(group) < spans.start(group)) spans.put(group, -1, -1);
  }
  return found;
}
