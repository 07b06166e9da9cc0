import { damageSnapshots, damageWheels } from "./damage.ts";
import { runMixedLoad } from "./load.ts";
import { callAwkwardly, callWithLargeOperands, exploreCases } from "./natives.ts";
import { collectAlways, failAllocations, fillHeap, runHigh, stopAnywhere } from "./programs.ts";
import { checkProperties, type Properties } from "./properties/check.ts";
import { DICTS, SETS, SORTING } from "./properties/containers.ts";
import { JSON_TEXTS, MARSHAL, PICKLE, STRUCT } from "./properties/data.ts";
import { BZIP, XML } from "./properties/documents.ts";
import { FLOATS, INTEGERS } from "./properties/numbers.ts";
import { REGEX } from "./properties/regex.ts";
import { SOURCE } from "./properties/source.ts";
import { FORMATS, STRINGS } from "./properties/text.ts";
import type { Trial } from "./trial.ts";
import { breakPipes, failWrites } from "./writes.ts";

type Tool = (trial: Trial) => void | Promise<void>;

/** The tools that compare with CPython. */
export const PROPERTIES: Record<string, Properties> = {
  source: SOURCE,
  formats: FORMATS,
  regex: REGEX,
  struct: STRUCT,
  json: JSON_TEXTS,
  marshal: MARSHAL,
  pickle: PICKLE,
  bzip: BZIP,
  xml: XML,
  integers: INTEGERS,
  floats: FLOATS,
  strings: STRINGS,
  dicts: DICTS,
  sets: SETS,
  sorting: SORTING,
};

export const TOOLS: Record<string, Tool> = {
  allocations: failAllocations,
  collections: collectAlways,
  stops: stopAnywhere,
  high: runHigh,
  ceiling: fillHeap,
  natives: callAwkwardly,
  forgery: (trial) => exploreCases(trial, "forgery", 300),
  fuel: callWithLargeOperands,
  snapshots: damageSnapshots,
  wheels: damageWheels,
  writes: failWrites,
  pipes: breakPipes,
  load: runMixedLoad,
  ...Object.fromEntries(
    Object.entries(PROPERTIES).map(([name, properties]) => [
      name,
      (trial: Trial) => checkProperties(trial, properties),
    ]),
  ),
};
