// From bytecode and its caches to a unit: a Wasm module, and the record that the core keeps of it.
import { LAYOUT } from "../generated/layout.ts";
import type { Advice } from "./advice.ts";
import { Builder, RESTART } from "./builder.ts";
import type { Code } from "./code.ts";
import { emitFunction } from "./emit.ts";
import type { Site } from "./exits.ts";
import { describeGraph, Life, OWN_UNIT } from "./graph.ts";
import type { Heap } from "./heap.ts";
import { Load } from "./operations.ts";
import { countUses, hoistInvariants } from "./passes.ts";
import { closureCell } from "./rules/variables.ts";
import { Flag, Place } from "./state.ts";
import { guessKinds } from "./variables.ts";
import { Walker } from "./walk.ts";
import { encodeModule } from "./wasm.ts";

const { unit: UNIT, helper: HELPER } = LAYOUT;
/** In place of an instruction's index: the unit is entered by calling the function. */
export const CALL = -1;

export interface Request {
  readonly code: Code;
  /** CALL, a loop's header, or where a generator goes on. */
  readonly start: number;
  /** Those of the frame that was seen running. */
  readonly globals: number;
  readonly advice: Advice;
  readonly codeAt: (address: number) => Code;
  readonly showGraph?: (text: string) => void;
}

export interface Compiled {
  /** Of the core's record, which is not installed yet. */
  readonly address: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Those at which a guard can fail. Their positions count from `siteAddress`. */
  readonly sites: Site[];
  readonly siteAddress: number;
  readonly instructionCount: number;
}

function enterFunction(builder: Builder, code: Code): void {
  for (let index = 0; index < code.registerCount; index++) {
    if (index < code.parameterCount) {
      const value = builder.load(Load.long, builder.frame, builder.slotOffset(index), Place.Volatile);
      const isRebound = (code.rebound >> index) & 1;
      if (!isRebound) value.life = Life.Lasting;
      builder.set((value.slot = index), value, Flag.Stored | (isRebound ? Flag.Owned : Flag.Borrowed));
    } else if (index >= code.firstFree && index < code.localCount) {
      const cell = closureCell(builder, index - code.firstFree);
      cell.life = Life.Lasting;
      builder.set(index, cell, Flag.Implied);
    } else {
      builder.set(index, index < code.localCount ? builder.nothing : builder.spent, Flag.Owned);
    }
  }
}

function enterFrame(builder: Builder, code: Code): void {
  for (let index = 0; index < code.registerCount; index++) {
    const value = builder.load(Load.long, builder.frame, builder.slotOffset(index), Place.Volatile);
    builder.set((value.slot = index), value, Flag.Owned | Flag.Stored);
  }
}

/** The addresses of the words that lead to an entry. */
function routesTo(code: Code, start: number): number[] {
  if (start === CALL) return [code.address + LAYOUT.code.entry];
  const before = code.instructions[start - 1];
  const isFor = code.instructions[start].family.name === "ForNext";
  const jumps = code.instructions.filter(({ target, family }) => target === start && family.name === "Loop" && !isFor);
  const routes = jumps.map((jump) => jump.addressOf("target"));
  return before?.family.positions.resumeAt ? [...routes, before.addressOf("resumeAt")] : routes;
}

function helperName(index: number): string {
  if (index <= OWN_UNIT) return index ? `unit${-index}` : "itself";
  const handlers = Object.entries(LAYOUT.handlers).map(([name, [helper]]) => [`handle${name}`, helper] as const);
  return [...Object.entries(HELPER), ...handlers].find(([, each]) => each === index)?.[0] ?? `native${index}`;
}

function buildGraph(heap: Heap, { code, start, globals, advice, codeAt }: Request): Builder {
  for (;;) {
    const builder = new Builder(heap, code, start === CALL, advice, codeAt);
    builder.activation = { code, base: 0, depth: 0, returnMode: 0, globals, kinds: guessKinds(code, advice) };
    builder.slotCount = code.registerCount;
    try {
      (start === CALL ? enterFunction : enterFrame)(builder, code);
      new Walker(builder).walkFrom(Math.max(start, 0), code.isResumable);
      return builder;
    } catch (thrown) {
      if (thrown !== RESTART) throw thrown;
    }
  }
}

/** Gives undefined if there is no memory for the record. */
export function compileUnit(heap: Heap, request: Request): Compiled | undefined {
  const { code, start, showGraph } = request;
  const builder = buildGraph(heap, request);
  hoistInvariants(builder);
  showGraph?.(describeGraph(builder, helperName));
  countUses(builder);

  const { words, assumptions, inlined, sites } = builder;
  inlined.delete(code.address);
  const routes = routesTo(code, start);
  const lists = [...routes, ...assumptions, ...inlined];
  const address = heap.ask(HELPER.newUnit, lists.length + words.length);
  if (!address) return undefined;
  const siteAddress = address + UNIT.words + lists.length * 4;
  for (const { position } of sites) words[position] = address;
  for (const load of builder.ownLoads) load.number += address;
  heap.words.set(lists, (address + UNIT.words) >>> 2);
  heap.words.set(words, siteAddress >>> 2);
  const fields = {
    target: code.instructions[Math.max(start, 0)].address,
    // The core knows by the stack's being in use that compiled code is running.
    stackSize: builder.slotOffset(builder.slotCount + 1),
    code: code.address,
    isFunction: Number(start === CALL),
    parameterCount: code.parameterCount,
    rebound: code.rebound,
    routeCount: routes.length,
    assumptionCount: assumptions.size,
    inlinedCount: inlined.size,
  };
  for (const [name, word] of Object.entries(fields)) heap.setWord(address + UNIT[name as keyof typeof fields], word);
  const bytes = encodeModule(emitFunction(builder, siteAddress));
  return {
    address,
    bytes,
    sites: sites.filter(({ key }) => key),
    siteAddress,
    instructionCount: builder.instructionCount,
  };
}
