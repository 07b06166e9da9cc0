// The command's cache of compiled modules: one file for each source file, in a folder of the user's.
//
//   0 checksum of the reply | 4 size of the key | 8 size of the source | 12 key | source | reply
//
// An entry holds the very source that it was compiled from, so no change goes unseen, whatever the file's times say.
import * as fs from "node:fs";
import { join } from "node:path";
import type { CompiledModules } from "../builtins/compiled-modules.ts";

/** A hash of the compiler's source. */
declare const COMPILER: string;

const HEADER_SIZE = 12;
const DAY_MS = 86_400_000;
const DAYS_KEPT = 30;
const ENTRY_NAME = /^[\da-f]{16}\.krait(\.\d+)?$/;

/** Each step is reversible, so damage within any one word always shows. */
function checksum(bytes: Uint8Array, seed = 0): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let sum = seed ^ bytes.length;
  for (let index = 0; index < bytes.length; index += 4) {
    const word =
      index + 4 <= bytes.length ? view.getInt32(index) : bytes.subarray(index).reduce((a, b) => (a << 8) | b);
    sum = Math.imul(sum ^ word, 0x9e3779b1);
    sum ^= sum >>> 15;
  }
  return sum >>> 0;
}

export class CompiledFiles implements CompiledModules {
  readonly isLasting = true;
  private isPrepared = false;

  constructor(
    private readonly folder: string,
    private readonly writes: boolean,
  ) {}

  private locate(request: string): [path: string, key: Buffer] {
    const key = Buffer.from(COMPILER + request);
    const name = [1, 2].map((seed) => checksum(key, seed).toString(16).padStart(8, "0")).join("");
    return [join(this.folder, `${name}.krait`), key];
  }

  find(request: string, source: Uint8Array): { reply: Uint8Array; steps: number } | undefined {
    const [path, key] = this.locate(request);
    try {
      const entry = fs.readFileSync(path);
      const sourceStart = HEADER_SIZE + entry.readUInt32LE(4);
      const reply = entry.subarray(sourceStart + entry.readUInt32LE(8));
      const isSound =
        key.equals(entry.subarray(HEADER_SIZE, sourceStart)) &&
        entry.subarray(sourceStart, entry.length - reply.length).equals(source) &&
        checksum(reply) === entry.readUInt32LE(0);
      return isSound && reply.length ? { reply, steps: 0 } : undefined;
    } catch {
      return undefined;
    }
  }

  /** Once a day, the entries that have not been read for a month go. */
  private prepare(): void {
    this.isPrepared = true;
    // The entries hold the user's source, and are trusted as code.
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const stamp = join(this.folder, "swept");
    const lastUse = (path: string): number => {
      const status = fs.statSync(path, { throwIfNoEntry: false });
      return status ? Math.max(status.atimeMs, status.mtimeMs) : 0;
    };
    if (Date.now() - lastUse(stamp) < DAY_MS) return;
    fs.writeFileSync(stamp, "");
    for (const name of fs.readdirSync(this.folder).filter((each) => ENTRY_NAME.test(each))) {
      const path = join(this.folder, name);
      if (Date.now() - lastUse(path) > DAYS_KEPT * DAY_MS) fs.rmSync(path, { force: true });
    }
  }

  keep(request: string, source: Uint8Array, reply: Uint8Array): void {
    if (!this.writes) return;
    const [path, key] = this.locate(request);
    const header = Buffer.alloc(HEADER_SIZE);
    [checksum(reply), key.length, source.length].forEach((word, index) => header.writeUInt32LE(word, 4 * index));
    try {
      if (!this.isPrepared) this.prepare();
      fs.writeFileSync(`${path}.${process.pid}`, Buffer.concat([header, key, source, reply]), { mode: 0o600 });
      fs.renameSync(`${path}.${process.pid}`, path);
    } catch {
      // A cache that cannot be written costs only time.
    }
  }
}
