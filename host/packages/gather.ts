// From what the user asks for to the wheels to install. This is the entry point of a piece that loads on demand.
import type { PackageProgress, PackageSource } from "./types.ts";
import { InstallError } from "./errors.ts";
import { parseRequirement, type Requirement } from "./requirements.ts";
import { type Candidate, type Demand, demandsOf, resolve, titleOf } from "./resolve.ts";
import { DEFAULT_INDEX, filenameOf, hashesIn, type Release, SimpleIndex } from "./simple-index.ts";
import { checkHashes, type Distribution, readWheel, type Wheel } from "./wheel.ts";

export interface Gathering {
  index?: string;
  installed?: Distribution[];
  /** Whether what the user names is looked for in the index even if it is installed. */
  upgrades?: boolean;
  signal?: AbortSignal;
  progress?: (progress: PackageProgress) => void;
  /** For a path, or a `file:` URL. */
  readFile(place: string | URL): Uint8Array | Promise<Uint8Array>;
  /** Imports modules in a throwaway interpreter that has these files among its packages. It throws what they raise. */
  tryImports(modules: string[], files: Map<string, Uint8Array>): Promise<void>;
}

export interface Gathered {
  wheels: Wheel[];
  /** Those of the wheels, by their paths in the folder of packages. */
  files: Map<string, Uint8Array>;
}

const WHEEL_PLACE = /^(?![\w.-]+\s*(?:\[.*\])?\s*@\s*\w+:)(.*\.whl(?:[?#]\S*?)?)(\[[\w\s.,-]*\])?$/is;

const isWheel = (distribution: Distribution): distribution is Wheel => "files" in distribution;

class Gatherer {
  private readonly index: SimpleIndex;
  /** The wheels that the user gave. */
  private readonly given = new Map<string, Wheel>();
  private readonly roots: Demand[] = [];
  private readonly downloads = new Map<string, Promise<Wheel>>();

  constructor(private readonly settings: Gathering) {
    this.index = new SimpleIndex(settings.index ?? DEFAULT_INDEX, settings.signal);
  }

  private download(url: URL, name: string): Promise<Uint8Array> {
    return this.index.download(url, (received, size) => this.settings.progress?.({ name, received, size }));
  }

  private async wheelAt(place: string, hashes: string[] = []): Promise<Wheel> {
    const url = /^(https?|file):/i.test(place) && URL.canParse(place) ? new URL(place) : undefined;
    const label = url ? filenameOf(url) : place;
    let bytes: Uint8Array;
    if (url && url.protocol !== "file:") bytes = await this.download(url, label);
    else {
      try {
        bytes = await this.settings.readFile(url ?? place);
      } catch (error) {
        throw new InstallError(`cannot read ${label}: ${(error as Error).message}`, { cause: error });
      }
    }
    await checkHashes(label, bytes, hashes);
    await checkHashes(label, bytes, url ? hashesIn(url) : []);
    return readWheel(label, bytes);
  }

  private give(wheel: Wheel, requirement: Requirement): void {
    if (wheel.name !== requirement.name) throw new InstallError(`${requirement.name}'s wheel holds ${wheel.name}`);
    const other = this.given.get(wheel.name);
    if (other && titleOf(other) !== titleOf(wheel))
      throw new InstallError(`${titleOf(other)} and ${titleOf(wheel)} cannot both be installed`);
    this.given.set(wheel.name, wheel);
    this.roots.push({ requirement });
  }

  async add(source: PackageSource): Promise<void> {
    if (typeof source !== "string" && !(source instanceof URL)) {
      const wheel = await readWheel("a package given as bytes", new Uint8Array(source));
      return this.give(wheel, parseRequirement(wheel.name));
    }
    const [, place, extras = ""] = source instanceof URL ? ["", source.href] : (WHEEL_PLACE.exec(source) ?? []);
    if (place) {
      const wheel = await this.wheelAt(place);
      return this.give(wheel, parseRequirement(wheel.name + extras));
    }
    const requirement = parseRequirement(source as string);
    if (requirement.marker && !requirement.marker("")) return;
    if (requirement.url) this.give(await this.wheelAt(requirement.url, requirement.hashes), requirement);
    else this.roots.push({ requirement });
  }

  private async load(name: string, release: Release, pinned: string[]): Promise<Wheel> {
    const { filename, url, hashes, version } = release;
    const bytes = await this.download(url, filename);
    await checkHashes(filename, bytes, hashes);
    await checkHashes(filename, bytes, pinned);
    const wheel = await readWheel(filename, bytes);
    if (wheel.name !== name) throw new InstallError(`${filename} holds ${titleOf(wheel)}`);
    return { ...wheel, version };
  }

  private async *candidates(name: string, demands: Demand[]): AsyncIterable<Candidate[]> {
    const atHand = (distribution: Distribution): Candidate[] => [
      { version: distribution.version, isAtHand: true, load: () => Promise.resolve(distribution) },
    ];
    const given = this.given.get(name);
    if (given) return yield atHand(given);
    const named = this.roots.filter(({ requirement }) => requirement.name === name);
    const installed = this.settings.installed?.find((distribution) => distribution.name === name);
    const isUpgraded = this.settings.upgrades && named.length > 0;
    if (installed && !isUpgraded) yield atHand(installed);
    // A package is not trusted to send the installer elsewhere, and in the index that name could mean another package.
    const direct = demands.find(({ requirement }) => requirement.url);
    if (direct)
      throw new InstallError(`${titleOf(direct.owner!)} needs ${direct.requirement.text}: give that wheel as well`);
    const pinned = named.flatMap(({ requirement }) => requirement.hashes);
    const releases = await this.index.releases(name);
    // Of one version's wheels, the user may have pinned only some.
    const isPinned = ({ hashes }: Release): boolean => hashes.some((hash) => pinned.includes(hash));
    yield (releases.some(isPinned) ? releases.filter(isPinned) : releases).map((release) => ({
      ...release,
      load: () => {
        if (installed?.version.text === release.version.text) return Promise.resolve(installed);
        const { href } = release.url;
        if (!this.downloads.has(href)) this.downloads.set(href, this.load(name, release, pinned));
        return this.downloads.get(href)!;
      },
    }));
    if (installed && isUpgraded) yield atHand(installed);
  }

  async choose(): Promise<Wheel[]> {
    const chosen = await resolve(this.roots, this.settings.installed?.flatMap((each) => demandsOf(each, "")) ?? [], {
      candidates: (name, demands) => this.candidates(name, demands),
      explainAbsence: (name) => this.index.explainAbsence(name),
    });
    return chosen.filter(isWheel);
  }
}

function filesOf(wheels: Wheel[]): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  for (const wheel of wheels) {
    for (const [path, contents] of wheel.files) {
      const other = files.get(path);
      if (other && (other.length !== contents.length || other.some((byte, index) => byte !== contents[index]))) {
        const first = wheels.find((each) => each.files.has(path))!;
        throw new InstallError(`${titleOf(first)} and ${titleOf(wheel)} each have their own ${path}`);
      }
      files.set(path, contents);
    }
  }
  return files;
}

/** The outermost modules and packages. A private one beside them may be only a door to the extension. */
function modulesOf({ files }: Wheel): string[] {
  const names = [...files.keys()].flatMap((path) => /^(\w+)\.py$|^([\w/]+)\/__init__\.py$/.exec(path)?.slice(1) ?? []);
  const all = new Set(names.filter(Boolean));
  const outermost = [...all].filter(
    (name) => ![...name.matchAll(/\//g)].some(({ index }) => all.has(name.slice(0, index))),
  );
  const offered = outermost.filter((name) => !/^(_|tests?$)/.test(name));
  return (offered.length ? offered : outermost).map((name) => name.replaceAll("/", "."));
}

async function checkImports(wheel: Wheel, files: Gathered["files"], settings: Gathering): Promise<void> {
  const refusal = `${titleOf(wheel)} needs its C extension, which Krait cannot load`;
  const modules = modulesOf(wheel);
  if (!modules.length) throw new InstallError(refusal);
  try {
    await settings.tryImports(modules, files);
  } catch (error) {
    settings.signal?.throwIfAborted();
    throw new InstallError(`${refusal} (${(error as Error).message.trim().split("\n")[0]})`, { cause: error });
  }
}

/** Nothing is written: the caller installs what this gives. */
export async function gather(sources: readonly PackageSource[], settings: Gathering): Promise<Gathered> {
  const gatherer = new Gatherer(settings);
  for (const source of sources) await gatherer.add(source);
  const wheels = await gatherer.choose();
  const files = filesOf(wheels);
  // Dependencies go first, so that the one that is named is the one at fault.
  for (const wheel of wheels.toReversed()) if (wheel.extensions.length) await checkImports(wheel, files, settings);
  return { wheels, files };
}
