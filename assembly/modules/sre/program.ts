// What the matcher runs: steps of varying size, side by side, whose jumps are distances in bytes.
//
// Every choice has guards: the characters with which each way on can begin. The matcher takes no way that its guard
// rules out, so most choices leave nothing on the stack.

import { free } from "../../heap/allocator";
import { release } from "../../heap/references";
import { passesCharacterTest, SreAnchor } from "./code";
import { Status } from "../../object/declarations";
import { errorOccurred } from "../../object/errors";
import { newBuilder } from "../../types/str/builder";
import { MAX_CODE_POINT, PyStr } from "../../types/str/string";

export const enum RegexOperation {
  Fail,
  Accept,
  /** operand: the character. */
  Character,
  /** A character of `set`. */
  Set,
  /** operand: an SreAnchor. */
  Anchor,
  /** Stores the position. operand: the register. second: the group that this closes, or 0. */
  Mark,
  /** operand: the distance. */
  Jump,
  /** Tries the step at the distance `operand`, guarded by `set`, then the one at `second`, guarded by `guard`. */
  Fork,
  // From `operand` to `second` characters of `set`. `guard` is for the next step.
  Greedy,
  Lazy,
  Possessive,
  /** Resets a loop's two registers, from `operand` on: its count, and where its last optional turn began. */
  StartLoop,
  /** Before a loop's Fork. operand: the registers. second, third: the fewest and most turns. */
  Count,
  /** Stores the stack's height and the position in two registers, from `operand` on. */
  Fence,
  /** Drops the choices made since a Fence. operand: its registers. second: whether to go back to its position. */
  Cut,
  /** operand: how many characters. */
  Back,
  /** The text of a group again. operand: its registers. second: the SreCode, which says how to treat case. */
  Reference,
  /** Jumps by `second` unless the group whose registers are at `operand` has matched. */
  IfGroup,
}

/** Values of `wide` that are not the address of a test. */
const enum WideCharacters {
  Excluded,
  Included,
}

//  0 a bit for each character of Latin-1 | 32 wide | 36 admitsEnd
@unmanaged
export class RegexSet {
  low: v128;
  high: v128;
  wide: usize;
  /** Of a guard: whether the way may succeed with no character left. */
  admitsEnd: bool;

  @inline
  hasNarrow(character: u32): bool {
    return ((load<u32>(changetype<usize>(this) + ((character >> 5) << 2)) >> character) & 1) != 0;
  }

  @inline
  has(character: u32): bool {
    if (character < 256) return this.hasNarrow(character);
    return this.wide > <usize>WideCharacters.Included ? passesCharacterTest(this.wide, character) : this.wide != 0;
  }

  /** A bit for each of 16 bytes that is in the set. */
  @inline
  select(bytes: v128): i32 {
    const index = i8x16.shr_u(bytes, 3);
    const rows = v128.or(i8x16.swizzle(this.low, index), i8x16.swizzle(this.high, i8x16.sub(index, i8x16.splat(16))));
    const bits = i8x16.swizzle(i64x2.splat(<i64>0x8040201008040201), v128.and(bytes, i8x16.splat(7)));
    return i8x16.bitmask(i8x16.eq(v128.and(rows, bits), bits));
  }

  add(character: u32): void {
    const address = changetype<usize>(this) + (character >> 3);
    if (character < 256) store<u8>(address, (<u32>load<u8>(address)) | (1 << (character & 7)));
    else this.wide = WideCharacters.Included;
  }

  /** Adds at least the characters of another set. */
  include(other: RegexSet): void {
    this.low = v128.or(this.low, other.low);
    this.high = v128.or(this.high, other.high);
    if (other.wide) this.wide = !this.wide || this.wide == other.wide ? other.wide : <usize>WideCharacters.Included;
    if (other.admitsEnd) this.admitsEnd = true;
  }
}

/** Sizes in bytes. */
export const enum StepSize {
  Short = 8,
  Long = 16,
  WithSet = 56,
  WithGuard = 96,
}

//  0 operation | 1 isGuarded | 2 finalWidth | 4 operand | 8 second | 12 third | 16 set | 56 guard
@unmanaged
export class RegexStep {
  operation: u8;
  isGuarded: bool;
  /** Of Greedy: with characters of up to this many bytes, giving some back cannot help. */
  finalWidth: u8;
  operand: i32;
  second: i32;
  /** Of a step with a guard: the offset of the one before, or -1. */
  third: i32;

  @inline
  get set(): RegexSet {
    return changetype<RegexSet>(changetype<usize>(this) + StepSize.Long);
  }

  @inline
  get guard(): RegexSet {
    return changetype<RegexSet>(changetype<usize>(this) + StepSize.WithSet);
  }

  @inline
  after(distance: i32): RegexStep {
    return changetype<RegexStep>(changetype<usize>(this) + distance);
  }
}

/** Registers are named by their offsets. The start and end of each group, from group 0 on, follow this one. */
export const LAST_GROUP_REGISTER = 0;
export const FIRST_GROUP_REGISTER = 4;

@unmanaged
export class RegexProgram {
  /** What a match can begin with. */
  opening: RegexSet;
  steps: usize;
  size: i32;
  /** Matching runs no Python, so one set of registers serves. They hold the last match until the next. */
  registers: usize;
  registerBytes: i32;
  groupCount: i32;
  /** The offset of the last step with a guard, or -1. */
  lastGuarded: i32;
  shortestMatch: i32;
  hasReferences: bool;
  /** Whether it can match only at the beginning of the subject. */
  isAnchored: bool;
  /** The characters that every match begins with. */
  prefix: PyStr | null;
  /** How many of those are the program's first steps, which a search for the prefix makes needless. */
  prefixSteps: i32;
  /** A first step that repeats without limit. If a match fails, so do all that start later in the same run. */
  leadingRun: RegexStep | null;

  @inline
  at(offset: i32): RegexStep {
    return changetype<RegexStep>(this.steps + offset);
  }

  /** The starts and ends of the last match's groups. */
  @inline
  get spans(): GroupSpans {
    return changetype<GroupSpans>(this.registers + FIRST_GROUP_REGISTER);
  }

  dispose(): void {
    free(this.steps);
    free(this.registers);
    release(this.prefix);
    free(changetype<usize>(this));
  }
}

/** A start and an end for each group. Both are -1 for a group that took no part. */
@unmanaged
export class GroupSpans {
  @inline
  start(group: i32): i32 {
    return load<i32>(changetype<usize>(this) + (group << 3));
  }

  @inline
  end(group: i32): i32 {
    return load<i32>(changetype<usize>(this) + (group << 3), 4);
  }

  @inline
  put(group: i32, start: i32, end: i32): void {
    store<i32>(changetype<usize>(this) + (group << 3), start);
    store<i32>(changetype<usize>(this) + (group << 3), end, 4);
  }
}

/** How many steps the search for one guard may look at. */
const GUARD_BUDGET = 48;

/** Adds what can come first from `step` on. It gives the budget that is left, or -1 if anything can. */
function addOpenings(guard: RegexSet, step: RegexStep, budget: i32): i32 {
  while (--budget >= 0) {
    switch (<i32>step.operation) {
      case RegexOperation.Fail:
        return budget;
      case RegexOperation.Character:
        guard.add(step.operand);
        return budget;
      case RegexOperation.Set:
        guard.include(step.set);
        return budget;
      case RegexOperation.Anchor:
      case RegexOperation.StartLoop:
      case RegexOperation.Fence:
        step = step.after(StepSize.Short);
        break;
      case RegexOperation.Mark:
      case RegexOperation.Count:
        step = step.after(StepSize.Long);
        break;
      case RegexOperation.Jump:
        step = step.after(step.operand);
        break;
      case RegexOperation.Fork:
        if (step.isGuarded) {
          guard.include(step.set);
          guard.include(step.guard);
          return budget;
        }
        budget = addOpenings(guard, step.after(step.operand), budget);
        step = step.after(step.second);
        break;
      case RegexOperation.Greedy:
      case RegexOperation.Lazy:
      case RegexOperation.Possessive:
        guard.include(step.set);
        if (step.operand) return budget;
        step = step.after(StepSize.WithGuard);
        break;
      default:
        return -1;
    }
  }
  return -1;
}

function fillGuard(guard: RegexSet, step: RegexStep): void {
  if (addOpenings(guard, step, GUARD_BUDGET) >= 0) return;
  guard.low = i8x16.splat(-1);
  guard.high = i8x16.splat(-1);
  guard.wide = WideCharacters.Included;
  guard.admitsEnd = true;
}

/** From the last step to the first, so that a long chain of alternatives builds on the guards after it. */
function fillGuards(program: RegexProgram): void {
  for (let offset = program.lastGuarded; offset >= 0; offset = program.at(offset).third) {
    const step = program.at(offset);
    const set = step.set;
    const guard = step.guard;
    if (step.operation == RegexOperation.Fork) {
      fillGuard(set, step.after(step.operand));
      fillGuard(guard, step.after(step.second));
    } else {
      fillGuard(guard, step.after(StepSize.WithGuard));
      const overlaps = v128.any_true(v128.or(v128.and(set.low, guard.low), v128.and(set.high, guard.high)));
      if (!overlaps) step.finalWidth = set.wide && guard.wide ? 1 : 4;
    }
    step.isGuarded = true;
  }
  fillGuard(program.opening, program.at(0));
}

function skipMarks(step: RegexStep): RegexStep {
  while (step.operation == RegexOperation.Mark) step = step.after(StepSize.Long);
  return step;
}

function findPrefix(program: RegexProgram): Status {
  using prefix = newBuilder();
  for (let step = skipMarks(program.at(0)); ; step = skipMarks(step.after(StepSize.Short))) {
    if (step.operation == RegexOperation.Anchor) continue;
    if (step.operation != RegexOperation.Character || <u32>step.operand > MAX_CODE_POINT) break;
    if (step == program.at(program.prefixSteps * StepSize.Short)) program.prefixSteps++;
    prefix.addCharacter(step.operand);
  }
  if (prefix.length) program.prefix = prefix.take();
  return !errorOccurred();
}

/** Works out the guards, and how to search. */
export function analyzeRegex(program: RegexProgram): Status {
  fillGuards(program);
  const first = skipMarks(program.at(0));
  if (first.operation == RegexOperation.Anchor) {
    program.isAnchored = first.operand == SreAnchor.Beginning || first.operand == SreAnchor.BeginningOfString;
  } else if (first.operation == RegexOperation.Greedy && first.second == i32.MAX_VALUE && !program.hasReferences) {
    program.leadingRun = first;
  }
  return findPrefix(program);
}
