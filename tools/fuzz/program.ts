/** The unit that shrinking deletes. Its parts are source text, or blocks that are indented under the text before. */
export type Statement = (string | Statement[])[];

export interface Program {
  seed: number;
  body: Statement[];
}

export const PROGRAM_MARK = "== program ";
/** Starts a line that CPython may give otherwise, such as the moment of a finaliser within a statement. */
export const OWN_MARK = "~";
export const STEPS_MARK = `${OWN_MARK} steps`;

/** What a file tells the fuzzer. While counting, it spends the rest of its fuel, so that every step has been reported. */
export const enum Stage {
  Running = "running",
  Counting = "counting",
  Counted = "counted",
}

// The collector is off, since the moment of a collection may differ with the JIT on.
const DRIVER = `import gc, math, os, sys
from collections import defaultdict, namedtuple
from functools import lru_cache

Pair = namedtuple("Pair", "left right")
gc.disable()


def describe(error):
    lines = []
    entry = error.__traceback__
    while entry:
        lines.append((entry.tb_frame.f_code.co_name, entry.tb_lineno))
        entry = entry.tb_next
    return type(error).__name__, str(error), lines


def run(seed, source):
    print("${PROGRAM_MARK}%d" % seed, flush=True)
    namespace = dict(__name__="program", out=[], dead=[], timing=[], describe=describe)
    namespace.update(Pair=Pair, gc=gc, math=math, sys=sys)
    out = namespace["out"]
    code = compile(source, "program", "exec")
    os.putenv("NOTE", "${Stage.Running}")
    try:
        exec(code, namespace)
    except Exception as error:
        out.append(describe(error))
    os.putenv("NOTE", "${Stage.Counting}")
    for _ in range(300):
        pass
    os.putenv("NOTE", "${Stage.Counted}")
    print("\\n".join(map(repr, out)))
    print("".join(map("${OWN_MARK} {}\\n".format, namespace["timing"])), flush=True)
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
