// Makes writes fail. Nothing may be lost, repeated or changed without an error that names the cause.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, mkdtempSync, openSync, readFileSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { SystemError } from "../../host/system/errors.ts";
import { Random } from "../fuzz/random.ts";
import { Fault, faultIn, type Subject } from "../shared/subject.ts";
import { subjectWith, type Trial } from "./trial.ts";

const CASES_PER_ROUND = 60;
const ERROR_NUMBERS = { ENOSPC: 28, EPIPE: 32, EIO: 5 };

function failOneWriter(subject: Subject, seed: number): void {
  const random = new Random(seed);
  const call = (name: string): unknown => {
    const outcome = subject.call("writers", name, seed);
    if (outcome.state !== "returned") throw new Fault(JSON.stringify(outcome));
    return outcome.value;
  };
  const expected = Buffer.from(call("expected") as Uint8Array).toString("latin1");
  const code = random.pick(["ENOSPC", "EPIPE", "EIO", "EAGAIN", "EINTR"] as const);
  const isPassing = code === "EAGAIN" || code === "EINTR";
  const room = isPassing ? Infinity : random.below(expected.length + 9);
  subject.output = "";
  subject.takes = (size) => {
    if (isPassing ? random.chance(40) : subject.output.length >= room) throw new SystemError(code);
    return Math.min(random.chance(50) ? size : random.between(1, size), size, room - subject.output.length);
  };
  const error = call(code === "EAGAIN" ? "persist" : "attempt");
  if (subject.output !== expected.slice(0, room)) throw new Fault(`different output after ${code}`);
  if (error !== (!isPassing && room < expected.length ? ERROR_NUMBERS[code] : null))
    throw new Fault(`${code} gave the error ${String(error)}`);
}

/** On a stream that takes part of each write, is interrupted, is not ready, or fails for good at some byte. */
export function failWrites(trial: Trial): void {
  for (let round = trial.seed; trial.goesOn(); round++) {
    const subject = subjectWith(trial, "writers");
    let seed = round * CASES_PER_ROUND;
    const fault = faultIn(() => {
      for (; seed < (round + 1) * CASES_PER_ROUND; seed++, trial.count(1)) failOneWriter(subject, seed);
      subject.audit();
    });
    if (fault) trial.report(fault, `case ${seed % CASES_PER_ROUND} of seed ${round}`);
  }
}

const WRITERS = [
  "for line in lines: print(line)",
  "for line in lines: print(line, flush=True)",
  "sys.stdout.write('\\n'.join(lines) + '\\n')",
  "sys.stdout.buffer.writelines(f'{line}\\n'.encode() for line in lines)",
  "import atexit; atexit.register(print, *lines, sep='\\n')",
];
const TROUBLES = { slow: "", closed: "BrokenPipeError: [Errno 32]", full: "OSError: [Errno 27]" };
/** More than any pipe holds. */
const PIPE_OVERFLOW = 1_200_000;
const FILE_BLOCK = 512;

/** Reads a descriptor that does not block, in pieces and with pauses, until its end or until there is enough. */
async function sip(descriptor: number, enough: number, random: Random): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let total = 0; total < enough;) {
    if (random.chance(30)) await setTimeout(1);
    const piece = Buffer.alloc(Math.min(random.between(1, 1 << 16), enough - total));
    try {
      const size = readSync(descriptor, piece);
      if (!size) break;
      pieces.push(piece.subarray(0, size));
      total += size;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
  }
  closeSync(descriptor);
  return Buffer.concat(pieces);
}

async function troubleCommand(trial: Trial, path: string, trouble: keyof typeof TROUBLES, random: Random) {
  const width = random.pick([99, 999, 99_999]);
  const count = Math.ceil((trouble === "closed" ? PIPE_OVERFLOW : random.pick([600, 9000, 300_000])) / width);
  const expected = Buffer.from(Array.from({ length: count }, (_, n) => `${String(n).padEnd(width, "x")}é\n`).join(""));
  const room =
    trouble === "slow" ? Infinity : random.below(Math.min(expected.length / FILE_BLOCK, 99) | 0) * FILE_BLOCK;
  const source = `import sys; lines = [f'{n:x<${width}}é' for n in range(${count})]\n${random.pick(WRITERS)}`;
  // With -u the buffer is a raw file, whose caller has to deal with a partial write.
  const flags = [
    ...(random.chance(30) && !source.includes("buffer") ? ["-u"] : []),
    ...(random.chance(30) ? ["--sandbox"] : []),
  ];

  if (trouble !== "full") execFileSync("mkfifo", [path]);
  const reader = trouble === "full" ? undefined : openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(
    path,
    constants.O_WRONLY | constants.O_CREAT | (random.chance(70) ? constants.O_NONBLOCK : 0),
  );
  // Node would make a child's standard output block, but leaves other descriptors alone.
  const shell = `${trouble === "full" ? `ulimit -f ${room / FILE_BLOCK};` : ""} exec "$@" >&3 3>&-`;
  const command = [process.execPath, join(trial.build, "krait.js"), ...flags, "-c", source];
  const child = spawn("sh", ["-c", shell, "sh", ...command], {
    stdio: ["ignore", "ignore", "pipe", writer],
    env: { ...process.env, PYTHONUNBUFFERED: "" },
  });
  closeSync(writer);
  const [[status], errors, read] = await Promise.all([
    once(child, "close") as Promise<[number | null]>,
    text(child.stderr!),
    reader === undefined ? undefined : sip(reader, room, random),
  ]);

  const report = (fault: string): void => trial.report(fault, `${trouble} at ${room}: ${flags.join(" ")} ${source}`);
  if (!(read ?? readFileSync(path)).equals(expected.subarray(0, room))) report("different output");
  // As in CPython, an error in an `atexit` function is shown, and leaves the status as it was.
  const statuses = trouble === "slow" ? [0] : source.includes("atexit") ? [0, 120] : [1, 120];
  const isExplained = trouble === "slow" ? !errors : errors.includes(TROUBLES[trouble]) && !/^ +at /m.test(errors);
  if (!statuses.includes(status!) || !isExplained) report(`status ${status}: ${errors.slice(-300)}`);
}

/** The command's output is a pipe that is read slowly or closed early, or a file that may not grow. It needs POSIX. */
export async function breakPipes(trial: Trial): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "krait-stress-"));
  try {
    for (let seed = trial.seed; trial.goesOn(); seed++) {
      for (const [index, trouble] of (["slow", "closed", "full"] as const).entries()) {
        await troubleCommand(trial, join(folder, trouble), trouble, new Random(seed * 3 + index));
        rmSync(join(folder, trouble));
        trial.count(1);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
