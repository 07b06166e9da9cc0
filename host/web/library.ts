// The library where its parts are downloaded. tools/web/build.ts writes the entry points that call this.
import * as compiler from "../builtins/compiler.ts";
import type { Assets, Pieces } from "../embed/assets.ts";
import { libraryFor } from "../embed/library.ts";
import type { Surroundings } from "../embed/surroundings.ts";
import { archiveOf } from "../system/archive.ts";
import { boot } from "./boot.ts";
import { type Catalog, GENERATED_CODE, loadPack, type Pack, STATIC_IMAGE, unpack } from "./catalog.ts";
import { Downloads } from "./downloads.ts";

export async function downloadCore(pack: Pack): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await unpack(await loadPack(pack)));
}

/** `pieces` are those that the entry point holds, besides the compiler. */
export function webLibrary(
  surroundings: Omit<Surroundings, "loadAssets">,
  catalog: Catalog,
  pieces: Partial<Pieces>,
  loadCore: () => WebAssembly.Module | Promise<WebAssembly.Module>,
): ReturnType<typeof libraryFor> {
  const downloads = new Downloads(catalog, { compiler, ...pieces });
  let ownCore: Promise<WebAssembly.Module> | undefined;
  let assets: Assets | undefined;

  function forgetCore(error: unknown): never {
    ownCore = undefined;
    throw error;
  }

  function assetsFor(core: WebAssembly.Module): Assets {
    const { code, sources, files } = downloads;
    const parts: Omit<Assets, "image"> = {
      ...{ core, code, sources, generated: archiveOf(files.get(GENERATED_CODE)!) },
      piece: <Name extends keyof Pieces>(name: Name) => {
        if (!downloads.pieces[name]) throw new Error(`Krait's ${name} code has not been downloaded`);
        return downloads.pieces[name] as Pieces[Name];
      },
    };
    const image = boot(parts, files.get(STATIC_IMAGE)!);
    const downloadPiece = (name: keyof Pieces) => downloads.fetch([catalog.pieces[name]]);
    return { ...parts, image, downloadPiece, waitingIn: (waits) => downloads.waitingIn(waits) };
  }

  return libraryFor({
    ...surroundings,
    async loadAssets(given, preload = []) {
      const [core] = await Promise.all([
        given ?? (ownCore ??= Promise.resolve(loadCore()).catch(forgetCore)),
        downloads.fetch([catalog.start, ...downloads.packsFor(preload)]),
      ]);
      return { ...(assets ??= assetsFor(core)), core };
    },
  });
}
