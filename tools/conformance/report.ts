// The table by module, and the two views of the failures.
import type { Outcome } from "./session.ts";

export interface ModuleResult {
  module: string;
  /** The reference cases that count, without the excluded ones. */
  judged: number;
  excluded: number;
  passed: number;
  seconds: number;
  failures: (Outcome & { name: string })[];
}

const MESSAGE_WIDTH = 170;
const EXAMPLES = 3;

function row(title: string, results: ModuleResult[]): string[] {
  const sum = (part: (result: ModuleResult) => number): number => results.reduce((total, r) => total + part(r), 0);
  const having = (status: string): number => sum((r) => r.failures.filter((f) => f.status === status).length);
  const [passed, judged] = [sum((r) => r.passed), sum((r) => r.judged)];
  // Rounded down, so that 100% means all.
  const share = judged ? `${(Math.floor((passed * 1000) / judged) / 10).toFixed(1)}%` : "-";
  const problems = [...["failed", "skipped", "crashed", "hung"].map(having), sum((r) => r.excluded)];
  return [title, passed, judged, share, ...problems.map((n) => n || ""), sum((r) => r.seconds).toFixed(0)].map(String);
}

export function table(results: ModuleResult[], lists: Map<string, string[]>): string {
  const listed = new Set([...lists.values()].flat());
  const others = results.map(({ module }) => module).filter((module) => !listed.has(module));
  const rows = [["module", "passed", "of", "", "failed", "skipped", "crashed", "hung", "excluded", "seconds"]];
  for (const [name, modules] of new Map([...lists, ["unlisted", others]])) {
    const members = results.filter(({ module }) => modules.includes(module));
    if (members.length === 0) continue;
    rows.push(...members.map((result) => row(result.module, [result])));
    rows.push(row(`${name.toUpperCase()} (${members.length} of ${modules.length} modules)`, members), []);
  }
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]);
  return rows.map((cells) => cells.map(pad).join("  ")).join("\n");
}

/** Failures with the same message, commonest first. */
function grouped(results: ModuleResult[], keyOf: (failure: Outcome) => string) {
  const groups = new Map<string, { names: string[]; first: Outcome }>();
  for (const { module, failures } of results) {
    for (const failure of failures) {
      const key = keyOf(failure);
      if (!groups.has(key)) groups.set(key, { names: [], first: failure });
      groups.get(key)!.names.push(`${module} ${failure.name}`);
    }
  }
  return [...groups].sort(([, a], [, b]) => b.names.length - a.names.length);
}

function examples(names: string[]): string {
  const more = names.length > EXAMPLES ? `, and ${names.length - EXAMPLES} more` : "";
  return names.slice(0, EXAMPLES).join(", ") + more;
}

function headline({ status, message = "" }: Outcome): string {
  const line = message.split("\n")[0].replace(/0x[0-9a-f]+/g, "0x...");
  return (status === "crashed" || status === "hung" ? `${status.toUpperCase()}: ${line}` : line).slice(
    0,
    MESSAGE_WIDTH,
  );
}

export function summary(results: ModuleResult[]): string {
  return grouped(results, headline)
    .map(([message, { names }]) => `${String(names.length).padStart(5)}  ${message}  [${examples(names)}]`)
    .join("\n");
}

export function tracebacks(results: ModuleResult[]): string {
  return grouped(results, ({ message, detail }) => `${message}\n${detail}`)
    .map(([, { names, first }]) => `==== ${examples(names)}\n${headline(first)}\n${first.detail ?? ""}`)
    .join("\n");
}
