// The host's side of `unicodedata`.
import type { Assets } from "../embed/assets.ts";
import type { Meter } from "./meter.ts";
import type { HostBuiltins } from "./table.ts";

export function unicodeBuiltins(assets: Assets, meter: Meter): HostBuiltins {
  return {
    characterProperties: (isOld: boolean) => assets.piece("unicode").propertyTable(isOld),
    characterName: (code: number) => assets.piece("unicode").characterName(code),
    characterDecomposition: (code: number) => assets.piece("unicode").decomposition(code),
    lookupCharacter: (name: string) => assets.piece("unicode").lookupText(name),
    normalizeText: (form: string, text: string, isOld: boolean) =>
      assets.piece("unicode").normalize(form, text, isOld, meter.progress),
  };
}
