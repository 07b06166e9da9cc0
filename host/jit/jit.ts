// Decides what to compile, installs it, and drops it when its guards keep failing.
//
// Nothing counts calls or loops. Instead the run is sampled each time that it asks for fuel, which is at the start of a
// function or of a loop's pass. Code is compiled once that would have saved about as much as it costs,
// and only while compiling stays a small share of the run's time.
import type { CoreExports } from "../generated/boundary.ts";
import { LAYOUT } from "../generated/layout.ts";
import type { Advice } from "./builder.ts";
import { buildGraph, estimateGain } from "./compile.ts";
import { emitModule } from "./emit.ts";
import { describeGraph } from "./graph.ts";
import { Code, Heap, type Instruction } from "./heap.ts";

export interface JitOptions {
  /** Compile everything as early as possible, for testing. */
  isEager: boolean;
  log?: (line: string) => void;
  logsGraphs?: boolean;
  /** For testing: unless 0, guards that this seed chooses fail now and then. */
  failureSeed?: number;
}

const { address: ADDRESS, code: CODE, frame: FRAME } = LAYOUT;
const SAMPLE_STEPS = 2000;
/** While only compiled code is running, samples get this far apart. */
const MAX_SAMPLE_STEPS = 16_000;
/** Code is not even decoded before it has taken this many. */
const STEPS_BEFORE_PROFILING = 40_000;
// Rough costs in nanoseconds. The first unit also pays for the engine's warming up to the compiler itself.
const UNIT_COST = 1.5e6;
const INSTRUCTION_COST = 1e5;
const FIRST_UNIT_COST = 10e6;
/** Compiling may take this share of a run's time, or the larger one for code that it is sure to speed up a lot. */
const TIME_SHARE = 0.1;
const GENEROUS_TIME_SHARE = 0.5;
/** Failed guards cost less than compiling again if there are this many steps between reports of them. */
const STEPS_OF_TOLERABLE_FAILURE = 200_000;
const MAX_ATTEMPTS = 8;
const MAX_INSTRUCTIONS = 3000;
/** An engine needs about 75 KB for a module, however small. */
const MAX_UNITS = 1000;
/** Generators, coroutines and async generators start by leaving their frame. */
const RESUMABLE_FLAGS = 0x2a0;
const FUNCTION_START = -1;

/** A place where compiled code can be entered. */
interface Entry {
  steps: number;
  /** The nanoseconds that compiling would save at each step. */
  saving: number;
  isSureGain: boolean;
  attempts: number;
  unit?: { address: number; seen: Map<number, Instruction>; checkedAt: number };
}

interface Profile {
  code: Code;
  entries: Map<number, Entry>;
  advice: Omit<Advice, "unit">;
  /** Kept until the code object dies, since a unit that has been dropped may still be running. */
  tableIndexes: number[];
}

export class Jit {
  private readonly heap: Heap;
  private readonly profiles = new Map<number, Profile>();
  /** Steps by the serial number of code that has no profile yet. */
  private readonly warmth = new Map<number, number>();
  private readonly owners = new Map<number, { profile: Profile; start: number }>();
  private readonly freeIndexes: number[] = [];
  private unitCount = 0;
  private steps = 0;
  private readonly began = performance.now();
  private compilingTime = 0;
  private interval = SAMPLE_STEPS;
  private compiledSamples = 0;
  private random: number;

  constructor(
    private readonly core: CoreExports,
    private readonly options: JitOptions,
  ) {
    this.heap = new Heap(core);
    this.random = options.failureSeed ?? 0;
  }

  /** Notes what is running. Returns how many steps to take before the next sample. */
  sample(steps: number): number {
    const { heap } = this;
    heap.refresh();
    this.steps += steps;
    const frame = heap.word(ADDRESS.frame);
    const code = heap.word(frame + FRAME.code);
    const isInterpreted = heap.view.getUint8(ADDRESS.isInCompiledCode)
      ? this.sampleCompiled()
      : code !== 0 && this.sampleInterpreted(code, heap.word(frame + FRAME.pc), Math.min(steps, 2 * SAMPLE_STEPS));
    if (this.options.isEager) return 1 + (this.nextRandom() % 3);
    this.interval = isInterpreted ? SAMPLE_STEPS : Math.min(this.interval * 2, MAX_SAMPLE_STEPS);
    // An even beat could keep in step with the program, and never see part of it.
    return this.interval + (this.nextRandom() % 64);
  }

  private nextRandom(): number {
    this.random = (Math.imul(this.random, 1103515245) + 12345) >>> 0;
    return this.random >>> 16;
  }

  /** An engine swaps in its optimised code only at a call, so a long loop is left and entered again now and then. */
  private sampleCompiled(): false {
    if (++this.compiledSamples % 32 === 0) this.heap.view.setUint8(ADDRESS.isInCompiledCode, 0);
    return false;
  }

  private sampleInterpreted(address: number, pc: number, steps: number): boolean {
    const profile = this.profileOf(address, steps);
    if (!profile) return true;
    const { code, entries } = profile;
    const index = code.indexes.get(pc) ?? -1;
    const isFirstVisit = !entries.has(FUNCTION_START);
    const loop = code.loopAround(index);
    // Time in a loop counts for the function too, once it has been seen to be called.
    const starts = loop === undefined ? [FUNCTION_START] : isFirstVisit ? [loop] : [FUNCTION_START, loop];
    let isWanted = false;
    for (const start of starts) {
      if (!entries.has(start))
        entries.set(start, {
          steps: 0,
          attempts: 0,
          ...estimateGain(code, start === FUNCTION_START ? undefined : start),
        });
      const entry = entries.get(start)!;
      if (entry.unit || entry.attempts >= MAX_ATTEMPTS) continue;
      isWanted = true;
      entry.steps += steps;
      const cost =
        (UNIT_COST + INSTRUCTION_COST * code.instructions.length) * (1 + entry.attempts) +
        (this.unitCount ? 0 : FIRST_UNIT_COST);
      if (this.options.isEager ? entry.steps < 2 << entry.attempts : entry.steps * entry.saving < cost) continue;
      const allowed = (performance.now() - this.began) * (entry.isSureGain ? GENEROUS_TIME_SHARE : TIME_SHARE);
      if (!this.options.isEager && this.compilingTime + cost / 1e6 > allowed) continue;
      const began = performance.now();
      this.compile(profile, start, entry);
      this.compilingTime += performance.now() - began;
      for (const other of entries.values()) other.steps = 0;
    }
    return isWanted;
  }

  private profileOf(address: number, steps: number): Profile | undefined {
    const { heap } = this;
    const serial = heap.word(address + CODE.serial);
    if (!serial || this.profiles.has(serial)) return this.profiles.get(serial);
    heap.view.setUint8(address + CODE.isKnownToHost, 1);
    this.warmth.set(serial, (this.warmth.get(serial) ?? 0) + steps);
    if (this.warmth.get(serial)! < STEPS_BEFORE_PROFILING && !this.options.isEager) return undefined;
    const advice = {
      unreliable: new Set<number>(),
      hopeless: new Set<number>(),
      notInlined: new Set<number>(),
      checksFloatsEarly: false,
      compilesColdCode: false,
      failsAtRandom: this.options.failureSeed ? () => this.nextRandom() % 4 === 0 : undefined,
    };
    this.profiles.set(serial, { code: new Code(heap, address), entries: new Map(), advice, tableIndexes: [] });
    return this.profiles.get(serial);
  }

  private report({ code }: Profile, start: number, message: string): void {
    this.options.log?.(`jit: ${code.name}${start === FUNCTION_START ? "" : `, loop at ${start * 2}`}: ${message}`);
  }

  private obstacle({ code }: Profile, start: number): string | undefined {
    if (this.unitCount >= MAX_UNITS) return "there is too much compiled code already";
    if (code.instructions.length > MAX_INSTRUCTIONS) return "it is too long";
    if (start === FUNCTION_START) return code.field("flags") & RESUMABLE_FLAGS ? "it makes a generator" : undefined;
    const body = code.instructions.slice(start, code.loops.get(start)! + 1);
    const yields = body.some(({ family }) => family.startsWith("Yield"));
    return yields && body.length < 16 && !this.options.isEager ? "it yields too soon to gain" : undefined;
  }

  private compile(profile: Profile, start: number, entry: Entry): void {
    const { heap, core } = this;
    const obstacle = this.obstacle(profile, start);
    entry.attempts = obstacle ? MAX_ATTEMPTS : entry.attempts + 1;
    if (obstacle) return this.report(profile, start, `not compiled: ${obstacle}`);
    const began = performance.now();
    const code = (profile.code = new Code(heap, profile.code.address));
    const address = heap.helper("newUnit")(code.address, code.instructions[Math.max(start, 0)].address, 0) >>> 0;
    heap.refresh();
    if (!address) return;
    try {
      profile.advice.compilesColdCode = entry.attempts > 2;
      const graph = buildGraph(heap, code, start === FUNCTION_START ? undefined : start, {
        ...profile.advice,
        unit: address,
      });
      if (this.options.logsGraphs) this.report(profile, start, `\n${describeGraph(graph)}`);
      const { bytes, helpers } = emitModule(graph);
      const imports = Object.fromEntries(helpers.map((helper) => [helper, heap.helper(helper)]));
      const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), {
        core: { ...imports, memory: core.memory },
      }).exports;
      const index = this.freeIndexes.pop() ?? core.table.grow(1);
      core.table.set(index, run);
      heap.setWord(address + LAYOUT.unit.entry, index);
      profile.tableIndexes.push(index);
      this.unitCount++;
      entry.unit = { address, seen: graph.seen, checkedAt: this.steps };
      this.owners.set(address, { profile, start });
      this.route(code, start, address);
      this.report(profile, start, `compiled to ${bytes.length} bytes in ${(performance.now() - began).toFixed(1)} ms`);
    } catch (error) {
      // The engine may forbid compiling, or be short of stack. In a test, any other cause is a fault to be seen.
      if (this.options.isEager && !(error instanceof RangeError)) throw error;
      entry.attempts = MAX_ATTEMPTS;
      this.report(profile, start, `not compiled: ${String(error)}`);
    }
  }

  /** Points calls, or a loop's jumps, at an address. */
  private route(code: Code, start: number, address: number): void {
    if (start === FUNCTION_START) return this.heap.setWord(code.address + CODE.entry, address);
    for (const { fields, index, targetAddress } of code.instructions) {
      if (fields.target === start && index >= start) this.heap.setWord(targetAddress, address);
    }
  }

  /** A unit's guards have failed often, last at `pc` of the frame that is now running. */
  unitFailed(address: number, pc: number): void {
    const { profile, start } = this.owners.get(address) ?? {};
    const entry = profile?.entries.get(start!);
    if (!profile || entry?.unit?.address !== address) return;
    const isRare = this.steps - entry.unit.checkedAt > STEPS_OF_TOLERABLE_FAILURE;
    entry.unit.checkedAt = this.steps;
    if (isRare) return;
    const { heap } = this;
    const { code, advice } = profile;
    heap.refresh();
    const before = entry.unit.seen.get(pc);
    const running = new Code(heap, heap.word(heap.word(ADDRESS.frame) + FRAME.code));
    const now = running.instructions.find((each) => each.address === pc)!;
    // A cache that has only moved on, to a new version or to a table, deserves another try.
    const hasMovedOn =
      before?.fields.version !== now.fields.version || (before?.form !== now.form && now.form.endsWith("Polymorphic"));
    if (!before?.isCold && (!hasMovedOn || entry.attempts > 3)) {
      advice.checksFloatsEarly ||= advice.hopeless.has(pc);
      (advice.unreliable.has(pc) ? advice.hopeless : advice.unreliable).add(pc);
    }
    this.report(
      profile,
      start!,
      `dropped: ${before?.isCold ? "new code reached" : "guards fail"} at ${now.form} in ${running.name}`,
    );
    this.route(code, start!, code.instructions[Math.max(start!, 0)].address);
    entry.unit = undefined;
  }

  forgetCode(serial: number): void {
    const profile = this.profiles.get(serial);
    this.warmth.delete(serial);
    this.profiles.delete(serial);
    for (const index of profile?.tableIndexes ?? []) {
      this.core.table.set(index, null);
      this.freeIndexes.push(index);
      this.unitCount--;
    }
    for (const [address, owner] of profile ? this.owners : [])
      if (owner.profile === profile) this.owners.delete(address);
  }
}
