// Environment markers, as PEP 508 defines them.
import { KRAIT_VERSION, PYTHON_VERSION } from "../version.ts";
import { InstallError } from "./errors.ts";
import { parseSpecifiers, parseVersion, satisfies } from "./versions.ts";

/** Whether a requirement applies, given the extra that is being installed, or "". */
export type Marker = (extra: string) => boolean;

/** What `os`, `sys` and `platform` say in an interpreter. */
export const ENVIRONMENT: Record<string, string> = {
  implementation_name: "krait",
  implementation_version: KRAIT_VERSION,
  os_name: "posix",
  platform_machine: "",
  platform_python_implementation: "Krait",
  platform_release: "",
  platform_system: "wasi",
  platform_version: "",
  python_full_version: PYTHON_VERSION,
  python_version: PYTHON_VERSION.replace(/\.\d+$/, ""),
  sys_platform: "wasi",
};

const MAX_TOKENS = 2000;

export const normalizeName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

/** A `Requires-Python` that cannot be read excludes nothing. */
export function allowsThisPython(specifiers: string | undefined): boolean {
  const python = parseVersion(PYTHON_VERSION)!;
  return (parseSpecifiers(specifiers ?? "") ?? []).every((specifier) => satisfies(python, specifier));
}

const ON_TEXT: Record<string, (left: string, right: string) => boolean> = {
  "==": (left, right) => left === right,
  "===": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "~=": () => false,
  in: (left, right) => right.includes(left),
  "not in": (left, right) => !right.includes(left),
};

function compare(left: string, operator: string, right: string): boolean {
  const [version, specifier] = [parseVersion(left), parseSpecifiers(operator + right)?.[0]];
  return version && specifier ? satisfies(version, specifier) : ON_TEXT[operator](left, right);
}

export function parseMarker(text: string): Marker {
  const tokens: string[] = text.match(/"[^"]*"|'[^']*'|[<>=!~]+|[\w.]+|\S/g) ?? [];
  const fail = (): never => {
    throw new InstallError(`"${text.trim().slice(0, 200)}" is not a valid marker`);
  };
  const take = (token: string): boolean => tokens[0] === token && !!tokens.shift();

  /** Gives undefined for `extra`. */
  function value(): string | undefined {
    const token = tokens.shift() ?? fail();
    if (/^(["']).*\1$/s.test(token)) return token.slice(1, -1);
    // Old metadata has dots, and one other name.
    const name = token.replace(".", "_").replace(/^python_implementation$/, "platform_$&");
    return name === "extra" ? undefined : Object.hasOwn(ENVIRONMENT, name) ? ENVIRONMENT[name] : fail();
  }

  function comparison(): Marker {
    if (take("(")) {
      const inner = disjunction();
      return take(")") ? inner : fail();
    }
    const left = value();
    const operator = take("not") ? `not ${tokens.shift()}` : (tokens.shift() ?? fail());
    if (!Object.hasOwn(ON_TEXT, operator)) fail();
    const right = value();
    if (left !== undefined && right !== undefined) return () => compare(left, operator, right);
    return (extra) => ON_TEXT[operator](normalizeName(left ?? extra), normalizeName(right ?? extra));
  }

  function series(word: string, part: () => Marker): Marker[] {
    const parts = [part()];
    while (take(word)) parts.push(part());
    return parts;
  }

  function conjunction(): Marker {
    const parts = series("and", comparison);
    return (extra) => parts.every((part) => part(extra));
  }

  function disjunction(): Marker {
    const parts = series("or", conjunction);
    return (extra) => parts.some((part) => part(extra));
  }

  if (tokens.length > MAX_TOKENS) fail();
  const marker = disjunction();
  return tokens.length ? fail() : marker;
}
