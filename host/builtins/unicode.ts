// The host's side of `unicodedata`.
import type { BuiltinAssets } from "./assets.ts";
import type { HostBuiltins } from "./table.ts";

export function unicodeBuiltins(assets: BuiltinAssets): HostBuiltins {
  return {
    characterProperties: (isOld: boolean) => assets.piece("unicode").propertyTable(isOld),
    characterName: (code: number) => assets.piece("unicode").characterName(code),
    characterDecomposition: (code: number) => assets.piece("unicode").decomposition(code),
    lookupCharacter: (name: string) => assets.piece("unicode").lookupText(name),
    normalizationTable: (isOld: boolean) => assets.piece("unicode").normalization(isOld),
  };
}
