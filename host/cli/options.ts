// Reads the command line and the PYTHON variables, as `python` does.
import type { Limits } from "../embed/limits.ts";
import type { FolderMount } from "../node/mounts.ts";

export const USAGE = "usage: krait [option] ... [-c cmd | -m mod | file | -] [arg] ...\n";
export const HELP = `${USAGE}
  -c cmd       run a program given as text
  -m mod       run a module
  -            run a program from standard input, or prompt if that is a terminal (the default)
  -i           prompt after running the program
  -u           do not buffer output; also PYTHONUNBUFFERED
  -O, -OO      leave out assertions, and docstrings too; also PYTHONOPTIMIZE
  -W filter    add a warning filter; also PYTHONWARNINGS
  -X option    dev, int_max_str_digits=N, warn_default_encoding; liveobjects in the debug build
  -E           ignore the PYTHON variables
  -P           do not import from the script's folder; also PYTHONSAFEPATH
  -s           do not import from the folder of installed packages; also PYTHONNOUSERSITE
  -I           all of -E, -P and -s
  -B           do not save compiled modules
  -q           prompt without a greeting
  -V           print the version
  -h           print this
  --no-jit     interpret only
  --jit-eager  compile everything as early as possible

Edge hosts (see krait build -h):
  krait build app.py --out DIR  prepare an app for a Worker

Packages (see krait install -h):
  krait install NAME-OR-WHEEL ...  install pure-Python wheels and their dependencies
  krait uninstall NAME ...         remove them

For a script that is not trusted:
  --sandbox                hide your files and environment; the script gets files in memory
  --mount HOST:GUEST[:rw]  show it the folder HOST at the path GUEST, read-only without :rw; implies --sandbox
  --timeout S              stop after S seconds, with status 124
  --max-memory SIZE        stop at SIZE bytes, such as 64M or 1.5G, with status 137

PYTHONPATH adds folders to import from. PYTHONHASHSEED fixes the hashes of strings.
PYTHONIOENCODING sets the standard streams' encoding. PYTHONSTARTUP is run before the first prompt.
`;

export class UsageError extends Error {}

export interface Options {
  kind: "command" | "module" | "file" | "input" | "help" | "version";
  target: string;
  argv: string[];
  /** The fields of `sys.flags` that differ from the default. */
  flags: Record<string, number | boolean>;
  unbuffered: boolean;
  writesCache: boolean;
  warnings: string[];
  extras: Map<string, string | true>;
  path?: string;
  streamEncoding?: string;
  hashSeed?: number;
  jit: "default" | "off" | "eager";
  isSandboxed: boolean;
  mounts: FolderMount[];
  limits: Limits;
}

/** The fields of `sys.flags` that each letter adds one to. */
const COUNTED: Record<string, string[]> = {
  b: ["bytes_warning"],
  d: ["debug"],
  E: ["ignore_environment"],
  I: ["isolated", "ignore_environment", "no_user_site", "safe_path"],
  i: ["inspect", "interactive"],
  O: ["optimize"],
  P: ["safe_path"],
  q: ["quiet"],
  R: [],
  S: ["no_site"],
  s: ["no_user_site"],
  v: ["verbose"],
};

/** The long options that take a value. */
const VALUED: Record<string, (options: Options, value: string) => void> = {
  "--mount"(options, value) {
    // The host's path may have colons of its own, as on Windows.
    const [, host, guest, mode] = /^(.+):(\/[^:]*)(?::(rw|ro))?$/s.exec(value) ?? [];
    if (!host) throw new UsageError(`--mount needs HOST:GUEST[:rw], where GUEST starts with /, not "${value}"`);
    options.mounts.push({ host, guest, writable: mode === "rw" });
    options.isSandboxed = true;
  },
  "--timeout"(options, value) {
    if (!(Number(value) > 0)) throw new UsageError(`--timeout needs a positive number of seconds, not "${value}"`);
    options.limits.timeoutMs = Math.ceil(Number(value) * 1e6) / 1e3;
  },
  "--max-memory"(options, value) {
    const [, number, unit] = /^(\d+(?:\.\d+)?) ?(?:([kmg])(?:i?b)?|b)?$/i.exec(value) ?? [];
    if (!(Number(number) > 0)) throw new UsageError(`--max-memory needs a size such as 64M or 1.5G, not "${value}"`);
    options.limits.maxMemoryBytes = Math.ceil(Number(number) * 1024 ** ("KMG".indexOf(unit?.toUpperCase() ?? "-") + 1));
  },
};

/** Returns whether the options go on after this one. */
function applyLetter(options: Options, letter: string, value: string): boolean {
  if (letter === "c" || letter === "m") {
    Object.assign(options, { kind: letter === "c" ? "command" : "module", target: value, argv: [`-${letter}`] });
    return false;
  }
  if (letter === "h" || letter === "?" || letter === "V") {
    options.kind = letter === "V" ? "version" : "help";
    return false;
  }
  if (letter === "u") options.unbuffered = true;
  else if (letter === "B") options.writesCache = false;
  else if (letter === "W") options.warnings.push(value);
  else if (letter === "X")
    options.extras.set(value.split("=")[0], value.includes("=") ? value.slice(value.indexOf("=") + 1) : true);
  else if (!Object.hasOwn(COUNTED, letter)) throw new UsageError(`Unknown option: -${letter}`);
  else for (const flag of COUNTED[letter]) options.flags[flag] = Number(options.flags[flag] ?? 0) + 1;
  return true;
}

/** Takes what it uses from `rest`, and returns whether the options go on. */
function applyWord(options: Options, word: string, rest: string[]): boolean {
  if (word === "--help" || word === "--version") return applyLetter(options, word === "--help" ? "h" : "V", "");
  if (word === "--no-jit" || word === "--jit-eager") {
    options.jit = word === "--no-jit" ? "off" : "eager";
    return true;
  }
  if (word === "--sandbox") return (options.isSandboxed = true);
  if (word.startsWith("--")) {
    const [name] = word.split("=");
    if (!Object.hasOwn(VALUED, name)) throw new UsageError(`Unknown option: ${word}`);
    const value = word === name ? rest.shift() : word.slice(name.length + 1);
    if (value === undefined) throw new UsageError(`Argument expected for the ${name} option`);
    VALUED[name](options, value);
    return true;
  }
  for (let index = 1; index < word.length; index++) {
    const letter = word[index];
    if ("cmWX".includes(letter)) {
      const value = word.slice(index + 1) || rest.shift();
      if (value === undefined) throw new UsageError(`Argument expected for the -${letter} option`);
      return applyLetter(options, letter, value);
    }
    if (!applyLetter(options, letter, "")) return false;
  }
  return true;
}

function applyVariables(options: Options, variables: Record<string, string | undefined>): void {
  const { flags, extras } = options;
  const level = (name: string): number =>
    /^\d+$/.test(variables[name] ?? "") ? Number(variables[name]) : variables[name] ? 1 : 0;
  options.path = variables.PYTHONPATH;
  options.streamEncoding = variables.PYTHONIOENCODING;
  options.unbuffered ||= level("PYTHONUNBUFFERED") > 0;
  if (level("PYTHONNOUSERSITE")) flags.no_user_site ??= 1;
  options.warnings.unshift(...(variables.PYTHONWARNINGS?.split(",").filter(Boolean) ?? []));
  if (level("PYTHONOPTIMIZE")) flags.optimize = Math.max(Number(flags.optimize ?? 0), level("PYTHONOPTIMIZE"));
  if (variables.PYTHONINSPECT) flags.inspect ??= 1;
  if (variables.PYTHONSAFEPATH || flags.safe_path) flags.safe_path = true;
  if (extras.has("warn_default_encoding")) flags.warn_default_encoding = 1;
  if (variables.PYTHONDEVMODE || extras.has("dev")) {
    flags.dev_mode = true;
    options.warnings.unshift("default");
  }

  const digits = extras.get("int_max_str_digits") ?? (variables.PYTHONINTMAXSTRDIGITS || undefined);
  if (digits !== undefined) {
    const limit = (flags.int_max_str_digits = /^\d{1,9}$/.test(String(digits)) ? Number(digits) : -1);
    if (limit && limit < 640)
      throw new UsageError("int_max_str_digits: invalid limit; must be >= 640 or 0 for unlimited.");
  }

  const seed = variables.PYTHONHASHSEED;
  if (!seed || seed === "random") return;
  if (!/^\d+$/.test(seed) || Number(seed) >= 2 ** 32) {
    throw new UsageError('PYTHONHASHSEED must be "random" or an integer in range [0; 4294967295]');
  }
  options.hashSeed = Number(seed);
  if (!options.hashSeed) flags.hash_randomization = 0;
}

export function readOptions(words: string[], environment: Record<string, string | undefined>): Options {
  const options: Options = {
    kind: "input",
    target: "",
    argv: [],
    flags: {},
    unbuffered: false,
    writesCache: true,
    warnings: [],
    extras: new Map(),
    jit: "default",
    isSandboxed: false,
    mounts: [],
    limits: {},
  };
  const rest = [...words];
  while (/^-./.test(rest[0] ?? "")) {
    const word = rest.shift()!;
    if (word === "--" || !applyWord(options, word, rest)) break;
  }
  if (options.kind === "input" && rest.length && rest[0] !== "-")
    Object.assign(options, { kind: "file", target: rest[0] });
  options.argv.push(...rest);
  if (!options.argv.length) options.argv.push("");
  applyVariables(options, options.flags.ignore_environment ? {} : environment);
  return options;
}
