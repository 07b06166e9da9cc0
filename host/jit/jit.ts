// Decides what to compile, installs it, and drops it when its guards keep failing.
//
// Nothing counts calls or loops. Instead the run is sampled each time that it asks for fuel, which is at the start of a
// function or of a loop's pass. Code is compiled once it has taken about as long as compiling it will.
import type { CoreExports } from "../generated/boundary.ts";
import { LAYOUT } from "../generated/layout.ts";
import { isColdKey, isVariableKey, Level } from "./advice.ts";
import { Code, CodeFlag, Instruction } from "./code.ts";
import { CALL, type Compiled, compileUnit } from "./compile.ts";
import { FAILURES, signatureOf } from "./exits.ts";
import { Heap } from "./heap.ts";
import type { LinkedModules } from "./install.ts";
import { MAX_PARAMETERS } from "./rules/functions.ts";

export interface JitOptions {
  /** Compile everything as early as possible, for testing. */
  isEager: boolean;
  /** The time that compiling takes does not matter. */
  isAheadOfTime?: boolean;
  log?: (line: string) => void;
  logsGraphs?: boolean;
  /** For testing: unless 0, guards that this seed chooses fail now and then. */
  failureSeed?: number;
}

const { address: ADDRESS, code: CODE, frame: FRAME, helper: HELPER, unit: UNIT } = LAYOUT;
const SAMPLE_STEPS = 1500;
/** Samples get this far apart while only compiled code is running, and as a run gets long. */
const MAX_SAMPLE_STEPS = 24_000;
/** The gap between samples grows by this share of the steps that have been interpreted. */
const SAMPLE_GROWTH = 1 / 400;
const MAX_JITTER = 64;
/** The interpreter notices within this many steps that its fuel has run out. */
const MAX_OVERRUN = 4;
// Rough costs in nanoseconds.
const UNIT_COST = 8e5;
const INSTRUCTION_COST = 4e4;
/** Compiling something again takes this much of the time, since the engine has met that part of the compiler. */
const RECOMPILING_SHARE = 0.5;
const SAVING_PER_INSTRUCTION = 3;
const SAVING_PER_COMPILED_STEP = 30;
const COLD_PENALTY = 4;
const UNITS_TO_HALVE_PENALTY = 4;
/** Within its budget, the JIT bets that code is going to run for this many times as long again. */
const BOLDNESS = 7;
/** Code that would have saved this many times its cost is compiled whatever the budget. */
const CERTAINTY = 1;
/** The JIT may take this share of a run's time, and as much again as compiled code has saved. */
const TIME_SHARE = 0.02;
/** It may take more for code that has a good part of all the interpreted steps. A large program has little of that. */
const TIME_SHARE_FOR_HOT_SPOTS = 0.045;
const HOT_SPOT_SHARE = 0.12;
/** For hot spots, a run counts as at least this long, since the JIT's own code is slow at first. */
const SHORTEST_RUN_MS = 500;
/** Failed guards cost less than compiling again if there are this many steps between reports of them. */
const STEPS_OF_TOLERABLE_FAILURE = 40_000;
const MAX_ATTEMPTS = 10;
/** An instruction that has looked at its operands more often than this has kept meeting others. */
const SETTLED_ATTEMPTS = 3;
const FEWEST_INSTRUCTIONS = 6;
const MAX_INSTRUCTIONS = 6000;
/** An engine needs about 75 KB for a module, however small. */
const MAX_UNITS = 1000;
/** Of the executable form. */
const SMALL_CODE_BYTES = 900;
const BYTES_PER_INSTRUCTION = 24;
const DROPPED = 0xffffffff;

const savingOf = (steps: number, instructions: number): number =>
  steps * SAVING_PER_INSTRUCTION * Math.min(instructions + 4, 30);

/** Entering and leaving a unit costs more than interpreting so few instructions. */
function stopsSoon({ instructions }: Code, start: number): boolean {
  const next = instructions
    .slice(start, start + FEWEST_INSTRUCTIONS)
    .find(({ family, target }) => target >= 0 || family.declaration.ends || family.positions.resumeAt);
  return !!next && next.target < 0;
}

interface Unit extends Compiled {
  readonly tableIndex: number;
  readonly profile: Profile;
  readonly start: number;
  checkedAt: number;
}

/** A place where compiled code can be entered. */
interface Entry {
  /** The nanoseconds that compiling it would have saved so far. */
  saving: number;
  steps: number;
  attempts: number;
  /** The nanoseconds that the last attempt took. */
  cost: number;
  unit?: Unit;
}

interface Profile {
  readonly code: Code;
  readonly entries: Map<number, Entry>;
  /** The keys of `levels` that are about this code. */
  readonly keys: Set<number>;
  checksFloatsEarly: boolean;
  /** How many of its units have been dropped for guards on ints. */
  intFailures: number;
}

export class Jit {
  private readonly heap: Heap;
  /** By the serial number of their code, as is the next. */
  private readonly profiles = new Map<number, Profile>();
  /** The steps of code that has no profile yet. */
  private readonly warmth = new Map<number, number>();
  /** By address. One that has been dropped stays until it cannot be running. */
  private readonly units = new Map<number, Unit>();
  private readonly levels = new Map<number, Level>();
  private steps = 0;
  private interpretedSteps = 0;
  private readonly began = performance.now();
  /** Milliseconds spent on compiling, less those that compiled code has saved. */
  private debt = 0;
  private interval = SAMPLE_STEPS;
  private compiledSamples = 0;
  private random: number;

  constructor(
    core: CoreExports,
    private readonly modules: LinkedModules,
    private readonly options: JitOptions,
    private readonly compileWasm = (bytes: Uint8Array<ArrayBuffer>) => new WebAssembly.Module(bytes),
  ) {
    this.heap = new Heap(core);
    this.random = options.failureSeed ?? 0;
  }

  /** Notes what is running, `steps` after it was `granted` some. Returns how many to take before the next sample. */
  sample(steps: number, granted: number): number {
    const { heap } = this;
    heap.refresh();
    this.steps += steps;
    const frame = heap.word(ADDRESS.frame);
    const usual = Math.min(SAMPLE_STEPS + Math.floor(this.interpretedSteps * SAMPLE_GROWTH), MAX_SAMPLE_STEPS);
    let isWanted = false;
    // The step that ended the grant stands for them all. One that a native took, or was charged, cannot be saved.
    const isCharged = steps > granted + MAX_OVERRUN;
    const weight = Math.min(steps, this.interval + MAX_JITTER);
    const isNative = !this.options.isEager && (isCharged || !heap.byte(ADDRESS.isBetweenInstructions));
    if (heap.byte(ADDRESS.isInCompiledCode)) this.sampleCompiled(isCharged ? 0 : weight);
    else if (isNative) this.interpretedSteps += weight;
    else if (this.isInterpreted(frame)) isWanted = this.sampleCalls(frame, weight);
    if (this.options.isEager) return 1 + (this.nextRandom() % 3);
    this.interval = isWanted ? usual : Math.min(this.interval * 2, MAX_SAMPLE_STEPS);
    // An even beat could keep in step with the program, and never see part of it.
    return this.interval + (this.nextRandom() % MAX_JITTER);
  }

  private nextRandom(): number {
    this.random = (Math.imul(this.random, 1103515245) + 12345) >>> 0;
    return this.random >>> 16;
  }

  /** An engine swaps in its optimised code only at a call, so a long loop is left and entered again now and then. */
  private sampleCompiled(steps: number): void {
    this.debt -= (steps * SAVING_PER_COMPILED_STEP) / 1e6;
    const count = ++this.compiledSamples;
    if (count % (count < 256 ? 16 : 256) === 0) this.heap.setByte(ADDRESS.isInCompiledCode, 0);
  }

  /** A helper can run out of fuel too, while the frame is one of compiled code's own and has no site. */
  private isInterpreted(frame: number): boolean {
    const { heap } = this;
    if (!frame || (frame >= heap.word(ADDRESS.stack) && frame < heap.word(ADDRESS.stackTop))) return false;
    return !(heap.word(frame + FRAME.pc) & 1) && heap.word(frame + FRAME.code) !== 0;
  }

  private isDue({ steps, saving }: Pick<Entry, "steps" | "saving">, cost: number): boolean {
    if (saving * BOLDNESS < cost) return false;
    if (saving > cost * CERTAINTY || this.options.isAheadOfTime) return true;
    const elapsed = performance.now() - this.began;
    const isHotSpot = steps > this.interpretedSteps * HOT_SPOT_SHARE;
    const budget = isHotSpot ? Math.max(elapsed, SHORTEST_RUN_MS) * TIME_SHARE_FOR_HOT_SPOTS : elapsed * TIME_SHARE;
    return this.debt + cost / 1e6 < budget;
  }

  /** Small code is better compiled as part of its caller, so that gets the steps too, and gets there first. */
  private sampleCalls(frame: number, steps: number): boolean {
    const { heap } = this;
    this.interpretedSteps += steps;
    const code = heap.word(frame + FRAME.code);
    const caller = heap.word(frame + FRAME.previous);
    const isSmall = this.lengthOf(code) < SMALL_CODE_BYTES;
    const isPassedOn =
      isSmall &&
      this.isInterpreted(caller) &&
      heap.word(caller + FRAME.code) !== code &&
      this.sampleFrame(caller, steps);
    return this.sampleFrame(frame, isPassedOn ? steps / 4 : steps) || !!isPassedOn;
  }

  private sampleFrame(frame: number, steps: number): boolean {
    const { heap } = this;
    // A helper that spends fuel can leave a shadow frame on top with no site in its `pc`. Such a frame has no `code`.
    if (frame >= heap.word(ADDRESS.stack) && frame <= heap.word(ADDRESS.stackTop)) return false;
    const address = heap.word(frame + FRAME.code);
    const serial = heap.word(address + CODE.serial);
    if (!serial) return false;
    if (!this.profiles.has(serial) && !this.options.isEager) {
      heap.setByte(address + CODE.isKnownToHost, 1);
      this.warmth.set(serial, (steps += this.warmth.get(serial) ?? 0));
      // Even decoding is dear, so it waits until a guess from the code's length says that compiling may be due.
      const length = this.lengthOf(address) / BYTES_PER_INSTRUCTION;
      if (!this.isDue({ steps, saving: savingOf(steps, length) }, this.costOf(length))) return true;
    }
    const profile = this.profileOf(address);
    const { code } = profile;
    const index = code.indexAt(heap.word(frame + FRAME.pc)) ?? 0;
    const starts = this.startsFor(profile, index);
    if (!starts.length) return false;
    const entry = this.entryAt(profile, starts[0]);
    const { loop } = code.instructions[index];
    const size = code.instructions.length;
    entry.saving += savingOf(steps, loop ? loop.last - loop.first : size);
    entry.steps += steps;
    const cost = Math.max(this.costOf(size), entry.cost) * (1 + entry.attempts / 2);
    const gain = { ...entry };
    for (const start of code.isResumable ? starts : starts.slice(0, 1)) {
      if (this.options.isEager ? gain.saving < 60 << gain.attempts : !this.isDue(gain, cost)) break;
      const began = performance.now();
      this.compile(profile, start, heap.word(frame + FRAME.globals));
      const spent = performance.now() - began;
      this.debt += spent;
      if (!this.options.isAheadOfTime) entry.cost = spent * 1e6 * RECOMPILING_SHARE;
      if (!this.options.isEager && !this.options.isAheadOfTime) gain.saving -= (spent * 1e6) / BOLDNESS;
    }
    return true;
  }

  /** The compiler is several times slower until the engine has optimised it. */
  private costOf(instructions: number): number {
    if (this.options.isAheadOfTime) return UNIT_COST;
    const coldness = 1 + COLD_PENALTY / (1 + this.units.size / UNITS_TO_HALVE_PENALTY);
    return (UNIT_COST + INSTRUCTION_COST * instructions) * coldness;
  }

  private lengthOf(code: number): number {
    return this.heap.word(code + CODE.handlers) - this.heap.word(code + CODE.instructions);
  }

  private profileOf(address: number): Profile {
    const serial = this.heap.word(address + CODE.serial);
    let profile = this.profiles.get(serial);
    if (profile) return profile;
    this.heap.setByte(address + CODE.isKnownToHost, 1);
    this.profiles.set(
      serial,
      (profile = {
        code: new Code(this.heap, address),
        entries: new Map(),
        keys: new Set(),
        checksFloatsEarly: false,
        intFailures: 0,
      }),
    );
    return profile;
  }

  private entryAt({ entries }: Profile, start: number): Entry {
    let entry = entries.get(start);
    if (!entry) entries.set(start, (entry = { saving: 0, steps: 0, attempts: 0, cost: 0 }));
    if (entry.unit && this.heap.word(entry.unit.address + UNIT.stackSize) === DROPPED) {
      this.report(entry.unit.profile, start, "dropped: something that it assumed has changed");
      entry.unit = undefined;
    }
    return entry;
  }

  /** The entries that would cover an instruction and have no unit, best first. */
  private startsFor(profile: Profile, index: number): number[] {
    const { code } = profile;
    const { instructions } = code;
    const starts: number[] = [];
    for (let loop = instructions[index].loop; loop; loop = loop.outer)
      if (!instructions[loop.header].isCold) starts.unshift(loop.header);
    if (code.isResumable) {
      // A generator is entered wherever it goes on from.
      const places = instructions
        .filter((each) => each.family.positions.resumeAt && this.hasRun(code, each.index))
        .map((each) => each.index + 1)
        .filter((place) => this.options.isEager || !stopsSoon(code, place));
      starts.splice(
        0,
        Infinity,
        ...new Set([...places.slice(0, 8), ...(places.includes(starts.at(-1)!) ? [] : starts.slice(-1))]),
      );
    } else if (code.has(CodeFlag.Optimized) && code.parameterCount <= MAX_PARAMETERS) {
      const first = instructions.find(({ family }) => family.adapts);
      // An instruction outside any loop that has looked at its operands has run twice.
      if (!first || (!first.isCold && (!starts.length || !first.loop))) starts.unshift(CALL);
    }
    return starts.filter((start) => {
      const entry = this.entryAt(profile, start);
      return !entry.unit && entry.attempts < MAX_ATTEMPTS;
    });
  }

  /** A guess, from the last instruction before it that counts its runs. */
  private hasRun({ instructions }: Code, index: number): boolean {
    while (index >= 0 && !instructions[index].family.adapts) index--;
    return index < 0 || !instructions[index].isCold;
  }

  private report({ code }: Profile, start: number, message: string): void {
    const place =
      start === CALL
        ? ""
        : `, ${code.loops.some(({ header }) => header === start) ? "loop" : "resuming"} at ${start * 2 + 2}`;
    this.options.log?.(`jit: ${code.name}${place}: ${message}`);
  }

  /** Frees the code of units that have been dropped, once none can be running. */
  private sweep(): void {
    if (this.heap.word(ADDRESS.stackTop) !== this.heap.word(ADDRESS.stack)) return;
    for (const unit of this.units.values())
      if (this.heap.word(unit.address + UNIT.stackSize) === DROPPED) this.forgetUnit(unit);
  }

  private forgetUnit({ address, tableIndex }: Unit): void {
    this.modules.unlink(tableIndex);
    this.units.delete(address);
  }

  private compile(profile: Profile, start: number, globals: number): void {
    const { heap, options } = this;
    const { code, checksFloatsEarly } = profile;
    const entry = this.entryAt(profile, start);
    const began = performance.now();
    entry.saving = 0;
    entry.attempts++;
    this.sweep();
    let compiled: Compiled | undefined;
    try {
      if (this.modules.all.size >= MAX_UNITS) throw new RangeError("there is too much compiled code already");
      if (Math.max(code.instructions.length, code.registerCount) > MAX_INSTRUCTIONS)
        throw new RangeError("it is too long");
      const failsAtRandom = options.failureSeed ? () => this.nextRandom() % 4 === 0 : undefined;
      compiled = compileUnit(heap, {
        ...{ code, start, globals, codeAt: (address) => this.profileOf(address).code },
        advice: {
          levels: this.levels,
          compilesColdCode: entry.attempts > 3,
          checksFloatsEarly,
          expectsLargeInts: profile.intFailures > 1,
          failsAtRandom,
        },
        showGraph: options.logsGraphs ? (text) => this.report(profile, start, `\n${text}`) : undefined,
      });
      if (!compiled) return;
      const tableIndex = this.modules.link({ module: this.compileWasm(compiled.bytes), bytes: compiled.bytes });
      heap.setWord(compiled.address + UNIT.entry, tableIndex);
      this.units.set(
        compiled.address,
        (entry.unit = { ...compiled, tableIndex, profile, start, checkedAt: this.steps }),
      );
    } catch (error) {
      if (compiled) heap.ask(HELPER.free, compiled.address);
      // The engine may forbid compiling, or be short of stack. In a test, any other cause is a fault to be seen.
      if (options.isEager && !(error instanceof RangeError)) throw error;
      entry.attempts = MAX_ATTEMPTS;
      return this.report(profile, start, `not compiled: ${(error as Error).message}`);
    }
    heap.ask(HELPER.installUnit, compiled.address);
    const size = `${compiled.instructionCount} instructions to ${compiled.bytes.length} bytes`;
    if (options.log) this.report(profile, start, `compiled ${size} in ${(performance.now() - began).toFixed(1)} ms`);
  }

  private setLevel(code: Code, key: number, level: Level): void {
    this.levels.set(key, level);
    this.profileOf(code.address).keys.add(key);
  }

  private suspectUnsettled(code: Code, culprit: Instruction): void {
    const [subject] = culprit.sources;
    for (const { family, attempts, address, sources } of code.instructions) {
      const isAlike =
        attempts > SETTLED_ATTEMPTS || (sources[0] === subject && code.registerOf(subject) < code.localCount);
      if (family === culprit.family && isAlike && !this.levels.has(address))
        this.setLevel(code, address, Level.Cautious);
    }
  }

  /** A unit's guards have failed often. */
  unitFailed(address: number): void {
    const { heap } = this;
    heap.refresh();
    const unit = this.units.get(address);
    // One that came with a fork is compiled again from what this run has seen.
    if (!unit) return void heap.ask(HELPER.dropUnit, address);
    if (heap.word(address + UNIT.stackSize) === DROPPED) return;
    const { profile, start, sites, siteAddress, checkedAt } = unit;
    unit.checkedAt = this.steps;
    if (this.steps - checkedAt > STEPS_OF_TOLERABLE_FAILURE) return;
    const entry = this.entryAt(profile, start);
    const failures = sites.map(({ position }) => heap.word(siteAddress + (position + FAILURES) * 4));
    const most = Math.max(...failures);
    const culprits = new Map(sites.filter((_, index) => failures[index] * 8 > most).map((site) => [site.key, site]));
    for (const [key, { instruction, activation, signature }] of culprits) {
      // A cache that has learnt something since deserves another try.
      const hasMovedOn =
        key === instruction.address && entry.attempts <= 3 && signature !== signatureOf(heap, instruction);
      const cause = [
        "guards fail",
        "a guard before the loop fails",
        "a variable changes its type",
        "new code is reached",
      ][key & 3];
      this.report(profile, start, `dropped: ${cause} at ${instruction.form} in ${activation.code.name}`);
      if (isColdKey(key) || hasMovedOn) continue;
      const level = (this.levels.get(key) ?? Level.Confident) + 1;
      profile.checksFloatsEarly ||= level > Level.General;
      this.setLevel(activation.code, key, level);
      // Each guard that fails hides those after it, which would otherwise be found out one attempt at a time.
      if (entry.attempts > 1 && key === instruction.address) this.suspectUnsettled(activation.code, instruction);
    }
    const large = [...culprits.values()].filter(
      ({ key, activation }) => !isColdKey(key) && activation.code.hasSeenLargeInts,
    );
    // One operation may be large on its own, but what a variable holds goes everywhere.
    if (large.length) profile.intFailures += large.some(({ key }) => isVariableKey(key)) ? 2 : 1;
    heap.ask(HELPER.dropUnit, address);
    entry.unit = undefined;
  }

  forgetCode(serial: number): void {
    const profile = this.profiles.get(serial);
    this.warmth.delete(serial);
    this.profiles.delete(serial);
    if (!profile) return;
    for (const key of profile.keys) this.levels.delete(key);
    for (const unit of this.units.values()) if (unit.profile === profile) this.forgetUnit(unit);
  }
}
