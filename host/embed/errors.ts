// A Python exception, as JavaScript sees it.

export interface PythonFrame {
  filename: string;
  /** Both start at 1. */
  line: number;
  column: number;
  /** The function's, or "<module>". */
  name: string;
  /** The text of the line, if it is known. */
  source: string;
}

/** What host/python/_failures.py says of an exception. */
export interface Description {
  type: string;
  message: string;
  frames: PythonFrame[];
  place: Partial<PythonFrame> | null;
  exitCode?: number | bigint;
  /** For a `krait.HostError`, what JavaScript threw. */
  thrown?: unknown;
}

const REPEATS_SHOWN = 3;

/** A script can put anything in a SyntaxError. */
const numberOrNothing = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
const headingOf = ({ type, message }: Description): string => (message ? `${type}: ${message}` : type);

/** For when Python's own formatting is not to be had. */
function plainTraceback(description: Description): string {
  const { frames, place } = description;
  const show = ({ filename, line, name, source }: Partial<PythonFrame>): string =>
    `  File "${filename}", line ${line}${name ? `, in ${name}` : ""}\n${source ? `    ${String(source).trim()}\n` : ""}`;
  // The frames of a recursion are all one object.
  const shown = frames.filter((frame, index) => frame !== frames[index - REPEATS_SHOWN]);
  if (place && !place.name) shown.push(place as PythonFrame);
  const start = frames.length ? "Traceback (most recent call last):\n" : "";
  return `${start}${shown.map(show).join("")}${headingOf(description)}\n`;
}

/** An exception that the script did not catch. */
export class PythonError extends Error {
  override readonly name = "PythonError";
  /** The name of its class, such as "ValueError". */
  readonly type: string;
  /** As Python prints it. */
  readonly traceback: string;
  /** From the outermost inwards. */
  readonly frames: PythonFrame[];
  /** The innermost place outside the standard library, or that of a syntax error. Line and column start at 1. */
  readonly filename: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** For `sys.exit`. */
  readonly exitCode: number | undefined;

  /** Only Krait makes these. */
  constructor(description: Description, options?: { cause: unknown }, traceback?: string) {
    super(description.message, options);
    const { type, frames, place, exitCode } = description;
    this.type = type;
    this.traceback = traceback ?? plainTraceback(description);
    this.frames = frames;
    this.filename = typeof place?.filename === "string" ? place.filename : undefined;
    this.line = numberOrNothing(place?.line);
    this.column = numberOrNothing(place?.column);
    this.exitCode = exitCode === undefined ? undefined : Number(exitCode);
    this.stack = this.stack?.replace(/^\w*Error: /, () => `PythonError: ${type}: `);
  }
}

export function simpleError(type: string, message: string, exitCode?: number): PythonError {
  return new PythonError({ type, message, frames: [], place: null, exitCode });
}

/** The chain has an exception and then its causes. A script can forge one, so a bad one is no surprise. */
export function errorFrom(chain: Description[], traceback: unknown): PythonError {
  try {
    let options: { cause: unknown } | undefined;
    for (const [index, link] of [...chain.entries()].reverse()) {
      if (Object.hasOwn(link, "thrown")) options = { cause: link.thrown };
      const text = !index && typeof traceback === "string" ? traceback : undefined;
      options = { cause: new PythonError({ ...link, type: String(link.type) }, options, text) };
    }
    return options!.cause as PythonError;
  } catch {
    return simpleError("SystemError", "an exception could not be described");
  }
}
