import { callAwkwardly, callWithLargeOperands, exploreCases } from "./natives.ts";
import { collectAlways, failAllocations, stopAnywhere } from "./programs.ts";
import type { Trial } from "./subject.ts";

export const TOOLS: Record<string, (trial: Trial) => void> = {
  allocations: failAllocations,
  collections: collectAlways,
  stops: stopAnywhere,
  natives: callAwkwardly,
  forgery: (trial) => exploreCases(trial, "forgery", 300),
  fuel: callWithLargeOperands,
};
