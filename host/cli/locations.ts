// Where the command keeps what lasts between runs.
import { join, resolve } from "node:path";
import { loadBuiltin } from "../node/builtins.ts";

function ownFolder(standard: string | undefined, fallback: string): string {
  const { LOCALAPPDATA, HOME } = process.env;
  return resolve(standard || LOCALAPPDATA || join(HOME || loadBuiltin("node:os").homedir(), fallback), "krait");
}

export function packagesFolder(): string {
  const { KRAIT_PACKAGES, XDG_DATA_HOME } = process.env;
  return resolve(KRAIT_PACKAGES || join(ownFolder(XDG_DATA_HOME, ".local/share"), "site-packages"));
}

export function cacheFolder(): string {
  const { KRAIT_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(KRAIT_CACHE || join(ownFolder(XDG_CACHE_HOME, ".cache"), "compiled"));
}
