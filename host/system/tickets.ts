// Numbers for what the host is doing for a script, which Python waits on.

export interface Waiting {
  /** Whether the innermost call into Python can wait for a promise. */
  readonly canWait: boolean;
  readonly tickets: Tickets;
}

export class Tickets {
  last = 0;
  private readonly underWay = new Set<number>();
  /** Those of them that Python still waits for. */
  private readonly wanted = new Set<number>();

  constructor(private readonly wake: (ticket: number) => void) {}

  get count(): number {
    return this.underWay.size;
  }

  get wantedCount(): number {
    return this.wanted.size;
  }

  /** A number that is not kept track of. */
  next(): number {
    return (this.last = (this.last % 0x7fffffff) + 1);
  }

  begin(): number {
    const ticket = this.next();
    this.underWay.add(ticket);
    this.wanted.add(ticket);
    return ticket;
  }

  isUnderWay(ticket: number): boolean {
    return this.underWay.has(ticket);
  }

  end(ticket: number): void {
    this.wanted.delete(ticket);
    if (this.underWay.delete(ticket)) this.wake(ticket);
  }

  /** Nothing waits for the ticket any more. */
  disown(ticket: number): void {
    this.wanted.delete(ticket);
  }

  clear(): void {
    this.underWay.clear();
    this.wanted.clear();
  }
}
