/** The unit that shrinking deletes. Its parts are source text, or blocks that are indented under the text before. */
export type Statement = (string | Statement[])[];

export interface Program {
  seed: number;
  body: Statement[];
}

export const PROGRAM_MARK = "== program ";

const DRIVER = `import math


def describe(error):
    lines = []
    entry = error.__traceback__
    while entry:
        lines.append((entry.tb_frame.f_code.co_name, entry.tb_lineno))
        entry = entry.tb_next
    return type(error).__name__, str(error), lines


def run(seed, source):
    print("${PROGRAM_MARK}%d" % seed, flush=True)
    out = []
    namespace = {"__name__": "program", "out": out, "dead": [], "describe": describe, "math": math}
    code = compile(source, "program", "exec")
    try:
        exec(code, namespace)
    except Exception as error:
        out.append(describe(error))
    print("\\n".join(map(repr, out)))
`;

function renderBlock(block: Statement[], indent: string): string[] {
  if (block.length === 0) return [`${indent}pass`];
  return block.flatMap((statement) =>
    statement.flatMap((part) =>
      typeof part === "string" ? part.split("\n").map((line) => indent + line) : renderBlock(part, `${indent}    `),
    ),
  );
}

/** One Python file that runs each program in a namespace of its own. */
export function renderFile(programs: Program[]): string {
  const calls = programs.map(({ seed, body }) => `run(${seed}, r'''${renderBlock(body, "").join("\n")}\n''')\n`);
  return [DRIVER, ...calls].join("\n");
}
