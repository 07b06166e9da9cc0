import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fail } from "./command.ts";
import { BENCH_FOLDER, type Peer } from "./peers.ts";

/** A peer's process, which runs the source that it is sent. */
export class Worker {
  private readonly child;
  private readonly replies;

  constructor(peer: Peer) {
    this.child = spawn(peer.command, [...peer.args, "worker.py"], {
      cwd: BENCH_FOLDER,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.child.on("error", (error) => fail(error.message));
    this.child.stdin.on("error", (error) => fail(error.message));
    this.replies = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  /** Gives what the source prints, which must not end a line. */
  async run(source: string): Promise<string> {
    this.child.stdin.write(`${JSON.stringify(source)}\n`);
    const reply = await this.replies.next();
    if (reply.done) throw new Error("the process ended");
    return reply.value;
  }

  close(): void {
    this.child.stdin.end();
  }
}
