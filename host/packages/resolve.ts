// Chooses one version of each package so that every requirement holds.
import { InstallError } from "./errors.ts";
import type { Requirement } from "./requirements.ts";
import { boundOf, compareVersions, isPrerelease, satisfies, type Version } from "./versions.ts";
import type { Distribution, Wheel } from "./wheel.ts";

export interface Candidate {
  version: Version;
  isYanked?: boolean;
  /** It is installed, or the user gave its file, so it is fit even if it is a prerelease. */
  isAtHand?: boolean;
  load(): Promise<Distribution | Wheel>;
}

export interface Catalogue {
  /** The best first. The index is asked only if the search gets that far. */
  candidates(name: string, demands: Demand[]): AsyncIterable<Candidate[]>;
  /** Why there is none at all. */
  explainAbsence(name: string): Promise<string>;
}

export interface Demand {
  requirement: Requirement;
  /** What has the requirement, unless it is the user's. */
  owner?: Distribution;
}

type Chosen = ReadonlyMap<string, Distribution>;

/** A dead end, and the packages for which another version might avoid it. */
class Conflict {
  constructor(
    readonly message: string,
    readonly culprits: Set<string>,
  ) {}
}

const MAX_ATTEMPTS = 5000;

export const titleOf = ({ name, version }: Distribution): string => `${name} ${version.text}`;

export function demandsOf(owner: Distribution, extra: string): Demand[] {
  return owner.requirements
    .filter(({ marker }) => (extra ? marker && marker(extra) && !marker("") : !marker || marker("")))
    .map((requirement) => ({ requirement, owner }));
}

function describe(demands: Demand[]): string {
  const parts = demands.map(({ requirement, owner }) => requirement.text + (owner ? ` (for ${titleOf(owner)})` : ""));
  return [...new Set(parts)].join(" and ");
}

function meets(version: Version, { requirement }: Demand): boolean {
  return requirement.specifiers.every((specifier) => satisfies(version, specifier));
}

/** Prereleases come in only if one is named or nothing else fits, and yanked releases only if pinned. */
function fitting(candidates: Candidate[], demands: Demand[]): Candidate[] {
  const specifiers = demands.flatMap(({ requirement }) => requirement.specifiers);
  const isPinned = specifiers.some(({ operator, operand }) => operator.startsWith("==") && !operand.endsWith("*"));
  const namesPrerelease = specifiers
    .filter(({ operator }) => operator !== "!=" && operator !== "<")
    .map(boundOf)
    .some((bound) => bound && isPrerelease(bound));
  const fit = candidates.filter(
    ({ version, isYanked }) => (isPinned || !isYanked) && demands.every((demand) => meets(version, demand)),
  );
  const finals = fit.filter(({ version, isAtHand }) => isAtHand || !isPrerelease(version));
  return (namesPrerelease || !finals.length ? fit : finals).filter(
    ({ version }, index, all) => !index || compareVersions(version, all[index - 1].version),
  );
}

/** All that follows from the user's demands and the choices so far, nearest first. */
function expand(roots: Demand[], chosen: Chosen): Demand[] {
  const demands = [...roots];
  const seen = new Set<string>();
  for (const { requirement } of demands) {
    const distribution = chosen.get(requirement.name);
    if (!distribution) continue;
    for (const extra of ["", ...requirement.extras]) {
      const key = `${requirement.name}[${extra}]`;
      if (!seen.has(key)) demands.push(...demandsOf(distribution, extra));
      seen.add(key);
    }
  }
  return demands;
}

/**
 * A search in depth, which backs up past every choice that had no part in a conflict. `standing` are the requirements
 * of what is installed. They bring nothing in, but they bind for as long as their owner stays.
 */
export async function resolve(roots: Demand[], standing: Demand[], catalogue: Catalogue): Promise<Distribution[]> {
  let attempts = 0;

  async function search(chosen: Chosen): Promise<Chosen | Conflict> {
    const demands = expand(roots, chosen);
    const next = demands.find(({ requirement }) => !chosen.has(requirement.name))?.requirement.name;
    // Until all is chosen, an owner may yet be replaced.
    const binding = next ? demands : [...demands, ...standing.filter(({ owner }) => !chosen.has(owner!.name))];
    const on = (name: string): Demand[] => binding.filter(({ requirement }) => requirement.name === name);
    const ownersOf = (name: string): string[] => on(name).flatMap(({ owner }) => owner?.name ?? []);
    const unmet = binding.find((demand) => {
      const distribution = chosen.get(demand.requirement.name);
      return distribution && !meets(distribution.version, demand);
    })?.requirement.name;
    if (unmet)
      return new Conflict(
        `no version of ${unmet} satisfies ${describe(on(unmet))}`,
        new Set([unmet, ...ownersOf(unmet)]),
      );
    if (!next) return chosen;

    const culprits = new Set(ownersOf(next));
    let message: string | undefined;
    let hasAny = false;
    for await (const candidates of catalogue.candidates(next, on(next))) {
      hasAny ||= candidates.length > 0;
      for (const candidate of fitting(candidates, on(next))) {
        if (++attempts > MAX_ATTEMPTS)
          throw new InstallError(`no versions fit together after ${MAX_ATTEMPTS} tries: narrow the requirements`);
        const distribution = await candidate.load();
        if ("unmetPython" in distribution && distribution.unmetPython) {
          message ??= `${titleOf(distribution)} needs Python ${distribution.unmetPython}`;
          continue;
        }
        const result = await search(new Map(chosen).set(next, distribution));
        if (!(result instanceof Conflict) || !result.culprits.delete(next)) return result;
        for (const culprit of result.culprits) culprits.add(culprit);
        message ??= result.message;
      }
    }
    if (hasAny) return new Conflict(message ?? `no version of ${next} satisfies ${describe(on(next))}`, culprits);
    const owner = on(next)[0].owner;
    return new Conflict((await catalogue.explainAbsence(next)) + (owner ? ` (for ${titleOf(owner)})` : ""), culprits);
  }

  const result = await search(new Map());
  if (result instanceof Conflict) throw new InstallError(result.message);
  return [...result.values()];
}
