export type LimitKind = "time" | "steps" | "memory" | "output";

const UNITS: Record<LimitKind, string> = { time: "ms", steps: "steps", memory: "bytes", output: "bytes" };

/** A script was stopped for passing a limit. Python never sees this. */
export class LimitError extends Error {
  override readonly name = "LimitError";

  constructor(
    readonly kind: LimitKind,
    /** The limit that was passed, in milliseconds, steps or bytes. */
    readonly limit: number,
  ) {
    super(`${kind === "steps" ? "step" : kind} limit of ${limit} ${UNITS[kind]} exceeded`);
  }
}
