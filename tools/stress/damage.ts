// Damages snapshots and wheels. Each must be refused with a clear error, or else give what the whole one does.
import { isDeepStrictEqual } from "node:util";
import { createHash } from "node:crypto";
import { zipSync } from "fflate";
import { InstallError } from "../../host/packages/errors.ts";
import { isInside, readWheel } from "../../host/packages/wheel.ts";
import { Random } from "../fuzz/random.ts";
import { libraryOf, type Trial } from "./trial.ts";

const CASES_PER_ROUND = 150;

/** As disks and transfers do it: bits and bytes change, and blocks are lost, repeated, cleared or swapped. */
function damaged(whole: Uint8Array, random: Random): Uint8Array {
  let bytes = Buffer.from(whole);
  for (let count = random.pick([1, 1, 2, 3]); count && bytes.length; count--) {
    const size = 2 ** random.below(Math.min(13, Math.ceil(Math.log2(bytes.length + 1))));
    const place = (): number => {
      const near = random.below(Math.min(bytes.length, 256));
      return random.pick([near, bytes.length - 1 - near, random.below(Math.ceil(bytes.length / size)) * size]);
    };
    const [at, other] = [place(), place()];
    const [before, block, after] = [bytes.subarray(0, at), bytes.subarray(at, at + size), bytes.subarray(at + size)];
    random.pick([
      () => (bytes[at] ^= 1 << random.below(8)),
      () => (bytes[at] = random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256)])),
      () => block.fill(random.pick([0, 0xff])),
      () => (bytes = before),
      () => (bytes = Buffer.concat([before, after])),
      () => (bytes = Buffer.concat([before, block, block, after])),
      () => {
        const kept = Buffer.from(block);
        bytes.copy(block, 0, other);
        kept.copy(bytes, other);
      },
    ])();
  }
  return new Uint8Array(bytes);
}

/** `attempt` gives a fault, if there is one. Each case has a seed of its own. */
async function tryCases(trial: Trial, attempt: (random: Random) => Promise<string | undefined>): Promise<void> {
  for (let seed = trial.seed; trial.goesOn(); seed++) {
    for (let index = 0; index < CASES_PER_ROUND; index++) {
      const fault = await attempt(new Random(seed * CASES_PER_ROUND + index));
      if (fault) trial.report(fault, `case ${index} of seed ${seed}`);
      trial.count(1);
    }
  }
}

export async function damageSnapshots(trial: Trial): Promise<void> {
  const { createPython } = libraryOf(trial);
  const original = await createPython({ hashSeed: 1, files: { "/data": "some text\n".repeat(999) } });
  original.runSync("file = open('/data'); table = {n: str(n) for n in range(999)}; zeros = bytes(99_999)");
  const whole = original.snapshot();
  original.dispose();
  await tryCases(trial, async (random) => {
    const snapshot = damaged(whole, random);
    const isWhole = !Buffer.compare(snapshot, whole);
    try {
      (await createPython({ snapshot })).dispose();
      return isWhole ? undefined : "it was accepted";
    } catch (error) {
      const isClear = /not a Krait snapshot|from another build|snapshot is damaged/.test(String(error));
      return isClear && !isWhole ? undefined : String(error);
    }
  });
}

const INFO = "sample-1.0.dist-info";
const WHEEL_FILES = {
  "sample/__init__.py": "from . import more\n".repeat(20),
  'sample/a "b", é.txt': "",
  "sample-1.0.data/purelib/extra.py": "x = 1\n",
  [`${INFO}/WHEEL`]: "Wheel-Version: 1.0\nTag: py3-none-any\n",
  [`${INFO}/METADATA`]: `Name: Sample\nVersion: 1!1.0rc1.post2+local\nRequires-Python: >=3.8, !=3.9.*
Requires-Dist: one[a,b] (>=1.0,<2) ; python_version < "3.9" or (os_name in 'nt posix' and extra == "x")
Requires-Dist: two~=1.4\n\nA description.\n`,
};

/** `change` is applied to each file before it is recorded, and to each name. */
function wheelOf(level: 0 | 6, change = (bytes: Uint8Array) => bytes): Uint8Array {
  const files = Object.entries(WHEEL_FILES).map(
    ([path, text]) => [Buffer.from(change(Buffer.from(path))).toString(), change(Buffer.from(text))] as const,
  );
  const rows = files.map(([path, bytes]) => {
    const digest = createHash("sha256").update(bytes).digest("base64url");
    return `"${path.replaceAll('"', '""')}",sha256=${digest},${bytes.length}\n`;
  });
  const record = change(Buffer.from(`${rows.join("")}${INFO}/RECORD,,\n`));
  // Some builders put the metadata first.
  const entries = [[`${INFO}/RECORD`, record] as const, ...files.reverse()];
  return zipSync(Object.fromEntries(entries), { level, mtime: "2020-06-01" });
}

export async function damageWheels(trial: Trial): Promise<void> {
  const wholes = [wheelOf(0), wheelOf(6)];
  const expected = await readWheel("it", wholes[0]);
  await tryCases(trial, async (random) => {
    const isWellPacked = random.chance(50);
    const bytes = isWellPacked
      ? wheelOf(0, (part) => (random.chance(15) ? damaged(part, random) : part))
      : damaged(random.pick(wholes), random);
    try {
      const wheel = await readWheel("it", bytes);
      if (![...wheel.files.keys()].every(isInside)) return "a file would lie outside its folder";
      return isWellPacked || isDeepStrictEqual(wheel.files, expected.files)
        ? undefined
        : "it was accepted, with other files";
    } catch (error) {
      return error instanceof InstallError ? undefined : String(error);
    }
  });
}
