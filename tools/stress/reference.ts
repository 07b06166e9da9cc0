// CPython, running one of the tools' Python files, which answers line by line.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** It works in a temporary folder, and is started again if a case kills it. */
export class Reference {
  private running: ReturnType<Reference["start"]> | undefined;

  constructor(
    private readonly command: string,
    private readonly module: string,
  ) {}

  private start() {
    const cwd = mkdtempSync(join(tmpdir(), "krait-reference-"));
    const script = join(import.meta.dirname, "reference.py");
    const child = spawn(this.command, ["-B", script, this.module], { cwd, stdio: ["pipe", "pipe", "ignore"] });
    child.on("close", () => rmSync(cwd, { recursive: true }));
    return { input: child.stdin, lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
  }

  /** Gives nothing if CPython crashes or hangs. */
  async answer(question: string): Promise<string | undefined> {
    if (!this.running) {
      this.running = this.start();
      if ((await this.running.lines.next()).done) throw new Error(`${this.command} cannot load ${this.module}.py`);
    }
    this.running.input.write(`${question}\n`);
    const { value, done } = (await this.running.lines.next()) as { value?: string; done?: boolean };
    if (done) this.running = undefined;
    return value;
  }

  close(): void {
    this.running?.input.end();
    this.running = undefined;
  }
}

export function excerpts(ours: string, theirs: string): string {
  const start = Math.max([...ours].findIndex((letter, index) => letter !== theirs[index]) - 100, 0);
  return `Krait:   ${ours.slice(start, start + 250)}\n    CPython: ${theirs.slice(start, start + 250)}`;
}
