// Versions and their specifiers, as PEP 440 defines them.

export interface Version {
  text: string;
  epoch: number;
  release: number[];
  /** The phase, counted from alpha, and its number. */
  pre?: [number, number];
  post?: number;
  dev?: number;
  local?: (number | string)[];
}

export interface Specifier {
  operator: string;
  /** As written, which may end in `.*`. */
  operand: string;
}

const VERSION = new RegExp(
  String.raw`^v?(?:(?<epoch>\d+)!)?(?<release>\d+(?:\.\d+)*)` +
    String.raw`(?:[-_.]?(?<phase>alpha|beta|preview|pre|rc|a|b|c)[-_.]?(?<pre>\d*))?` +
    String.raw`(?:-(?<barePost>\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d*))?` +
    String.raw`(?:[-_.]?dev[-_.]?(?<dev>\d*))?(?:\+(?<local>[a-z\d]+(?:[-_.][a-z\d]+)*))?$`,
);

export function parseVersion(text: string): Version | undefined {
  const parts: Partial<Record<string, string>> | undefined = VERSION.exec(text.trim().toLowerCase())?.groups;
  if (!parts) return undefined;
  const number = (digits: string | undefined): number | undefined => (digits === undefined ? digits : Number(digits));
  const { phase } = parts;
  return {
    text: text.trim(),
    epoch: Number(parts.epoch ?? 0),
    release: parts.release!.split(".").map(Number),
    pre: phase ? [phase[0] === "a" ? 0 : phase[0] === "b" ? 1 : 2, Number(parts.pre)] : undefined,
    post: number(parts.barePost ?? parts.post),
    dev: number(parts.dev),
    local: parts.local?.split(/[-_.]/).map((part) => (/^\d+$/.test(part) ? Number(part) : part)),
  };
}

export const isPrerelease = ({ pre, dev }: Version): boolean => pre !== undefined || dev !== undefined;

/** The shorter list is padded with zeros. */
function compareNumbers(left: number[], right: number[]): number {
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [first, second] = [left[index] ?? 0, right[index] ?? 0];
    if (first !== second) return first < second ? -1 : 1;
  }
  return 0;
}

const base = ({ epoch, release }: Version): number[] => [epoch, ...release];

function stage({ pre, post, dev }: Version): number[] {
  const withoutPhase = post === undefined && dev !== undefined ? -Infinity : Infinity;
  return [...(pre ?? [withoutPhase, 0]), post ?? -1, dev ?? Infinity];
}

function comparePublic(left: Version, right: Version): number {
  return compareNumbers(base(left), base(right)) || compareNumbers(stage(left), stage(right));
}

function compareLocal({ local: left = [] }: Version, { local: right = [] }: Version): number {
  const index = left.findIndex((part, place) => part !== right[place]);
  if (index < 0 || index >= right.length) return left.length - right.length;
  if (typeof left[index] !== typeof right[index]) return typeof left[index] === "number" ? 1 : -1;
  return left[index] < right[index] ? -1 : 1;
}

export function compareVersions(left: Version, right: Version): number {
  return comparePublic(left, right) || compareLocal(left, right);
}

/** Old metadata has `.*` after any operator, where it means nothing. */
export const boundOf = ({ operand }: Specifier): Version | undefined => parseVersion(operand.replace(/\.\*$/, ""));

/** Gives undefined if the text is not a list of specifiers. */
export function parseSpecifiers(text: string): Specifier[] | undefined {
  const specifiers: Specifier[] = [];
  for (const part of text.split(",").filter((each) => each.trim())) {
    const [, operator, operand] = /^(===|[=!~<>]=|[<>])\s*(\S+)$/.exec(part.trim()) ?? [];
    const bound = operator ? boundOf({ operator, operand }) : undefined;
    if (operator !== "===" && (!bound || (operator === "~=" && bound.release.length < 2))) return undefined;
    specifiers.push({ operator, operand });
  }
  return specifiers;
}

function startsWith(version: Version, prefix: number[]): boolean {
  return !compareNumbers(base(version).slice(0, prefix.length), prefix);
}

export function satisfies(version: Version, specifier: Specifier): boolean {
  const { operator, operand } = specifier;
  if (operator === "===") return version.text.toLowerCase() === operand.toLowerCase();
  const bound = boundOf(specifier)!;
  const order = comparePublic(version, bound);
  const isSameRelease = !compareNumbers(base(version), base(bound));
  switch (operator) {
    case "<=":
      return order <= 0;
    case ">=":
      return order >= 0;
    case "<":
      return order < 0 && !(isSameRelease && isPrerelease(version) && !isPrerelease(bound));
    case ">":
      return order > 0 && !(isSameRelease && version.post !== undefined && bound.post === undefined);
    case "~=":
      return order >= 0 && startsWith(version, base(bound).slice(0, -1));
  }
  const isEqual = operand.endsWith(".*")
    ? startsWith(version, base(bound))
    : !order && !(bound.local && compareLocal(version, bound));
  return isEqual === (operator === "==");
}
