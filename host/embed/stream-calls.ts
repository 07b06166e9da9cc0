// Calls from the standard streams to the user's callbacks.
import type { Driver } from "./driver.ts";
import { isPromiseLike } from "./host-calls.ts";
import type { StreamOwner } from "./streams.ts";
import type { InputCallback, OutputCallback } from "./types.ts";

export class StreamCalls implements StreamOwner {
  constructor(private readonly driver: Driver) {}

  chargeOutput(size: number): number {
    return this.driver.session?.budget.chargeOutput(size) ?? 0;
  }

  deliver(callback: OutputCallback, text: string): void {
    try {
      callback(text);
    } catch (error) {
      this.driver.fail(error);
    }
    this.driver.noteHostTime();
  }

  askForLine(callback: InputCallback, prompt: string, take: (line: unknown) => void): number {
    const session = this.driver.session!;
    this.driver.streams.flush();
    const began = performance.now();
    try {
      const line = callback(prompt);
      if (isPromiseLike(line)) return this.awaitLine(line, take);
      take(line);
    } catch (error) {
      session.budget.fail(error);
    } finally {
      this.driver.noteHostTime(began);
    }
    return 0;
  }

  private awaitLine(line: PromiseLike<unknown>, take: (line: unknown) => void): number {
    const ticket = this.driver.canWait ? this.driver.tickets.begin() : 0;
    Promise.resolve(line)
      .then((text) => this.driver.tickets.isUnderWay(ticket) && take(text))
      .catch((error: unknown) => {
        if (!this.driver.tickets.isUnderWay(ticket)) return;
        take(null);
        this.driver.fail(error);
      })
      .finally(() => this.driver.tickets.end(ticket));
    if (!ticket) throw new Error("a synchronous call cannot wait for stdin's promise: use run or call");
    return ticket;
  }
}
