/** One case's time on each peer that finished it. */
export interface Row {
  name: string;
  times: Record<string, number>;
}

/** How many times faster the subject is than another peer. */
export interface Comparison {
  peer: string;
  cases: number;
  geometricMean: number;
  worst: { name: string; ratio: number };
}

function ratio(row: Row, subject: string, peer: string): number {
  return row.times[peer] / row.times[subject];
}

/** Compares the first of `peers` with each of the others, over the cases that both finished. */
export function compare(rows: Row[], [subject, ...others]: string[]): Comparison[] {
  return others.flatMap((peer) => {
    const ratios = rows
      .map((row) => ({ name: row.name, ratio: ratio(row, subject, peer) }))
      .filter((entry) => !Number.isNaN(entry.ratio))
      .sort((a, b) => a.ratio - b.ratio);
    if (ratios.length === 0) return [];
    const logarithms = ratios.reduce((sum, entry) => sum + Math.log(entry.ratio), 0);
    return { peer, cases: ratios.length, geometricMean: Math.exp(logarithms / ratios.length), worst: ratios[0] };
  });
}

export function formatCells(cells: string[][]): string {
  const width = Math.max(...cells.map(([name]) => name.length));
  return cells.map(([name, ...rest]) => name.padEnd(width) + rest.map((cell) => cell.padStart(12)).join("")).join("\n");
}

export function formatTable(title: string, rows: Row[], peers: string[]): string {
  const [subject, ...others] = peers;
  const figure = (value: number, digits: number) => (Number.isFinite(value) ? value.toFixed(digits) : "-");
  const cells = [
    [title, ...peers, ...others.map((peer) => `vs ${peer}`)],
    ...rows.map((row) => [
      row.name,
      ...peers.map((peer) => figure(row.times[peer], 1)),
      ...others.map((peer) => figure(ratio(row, subject, peer), 2)),
    ]),
  ];
  const summary = compare(rows, peers).map(
    ({ peer, cases, geometricMean, worst }) =>
      `${subject} runs at ${geometricMean.toFixed(2)} times the speed of ${peer} ` +
      `(geometric mean of ${cases}; worst: ${worst.name}, ${worst.ratio.toFixed(2)})`,
  );
  return ["", formatCells(cells), ...summary].join("\n");
}
