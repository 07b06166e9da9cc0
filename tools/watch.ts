import { watch } from "node:fs";
import { dirname } from "node:path";
import { filesIn } from "./shared/cache.ts";

const SOURCE = /\.(ts|py|out)$/;

/**
 * Does the work, and again after each change to a source in the folders, until it gives true. Changes in the course of
 * the work cause one more round. Folders that the build generates are left out.
 */
export async function repeatOnChange(folders: string[], work: () => Promise<boolean | void>): Promise<void> {
  for (let isDone: boolean | void = false; !isDone;) {
    // Watching each folder by itself works on every system, and whether an editor rewrites a file or replaces it.
    const all = new Set(folders.flatMap(filesIn).map((file) => dirname(file)));
    let wake: () => void;
    const changed = new Promise<void>((resolve) => (wake = resolve));
    const watchers = [...all]
      .filter((folder) => !folder.endsWith("generated"))
      .map((folder) => watch(folder, (_, name) => SOURCE.test(name ?? "") && wake()));
    isDone = await work();
    if (!isDone) await changed;
    for (const watcher of watchers) watcher.close();
  }
}
