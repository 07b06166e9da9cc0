import { CHOICES } from "./choices.ts";
import { DEFINITIONS, RECOVERY, STATE, SUMMARY } from "./definitions.ts";
import type { Program, Statement } from "./program.ts";
import { Random } from "./random.ts";
import { COMMON_STATEMENTS, COMPOUND_STATEMENTS, LENDING_STATEMENTS, SIMPLE_STATEMENTS } from "./statements.ts";

const EXPRESSION_DEPTH = 3;
const BLOCK_DEPTH = 2;
/** Where the hot code is. A "step" is a function that gets hot by being called, and has new objects each time. */
const PLACES = ["module", "function", "function", "function", "generator", "step"] as const;

const namesIn = (statements: Statement[]): string[] => JSON.stringify(statements).split(/\\n|\W+/);

/** Those of the definitions that `users` name, directly or through each other. */
function neededBy(users: Statement[], definitions: Statement[]): Statement[] {
  const names = new Set(namesIn(users));
  const nameOf = ([text]: Statement): string => /^(?:@.*\n)?(?:class |(?:async )?def )?(\w+)/.exec(text as string)![1];
  const byName = new Map(definitions.map((each) => [nameOf(each), each]));
  for (const name of names) if (byName.has(name)) for (const more of namesIn([byName.get(name)!])) names.add(more);
  return definitions.filter((each) => names.has(nameOf(each)));
}

class Generator {
  private readonly place: (typeof PLACES)[number];
  private readonly choices: Record<string, string[]>;
  private readonly simpleStatements: string[];

  constructor(private readonly random: Random) {
    this.place = random.pick(PLACES);
    this.choices = {
      ...CHOICES,
      feature: random.subset(CHOICES.feature, random.pick([2, 6, 30])),
      change: random.subset(CHOICES.change, 30),
      constant: random.subset(CHOICES.constant, 50),
      scope: [this.place === "module" ? "global" : "nonlocal"],
    };
    this.simpleStatements = random.chance(15) ? LENDING_STATEMENTS : random.subset(SIMPLE_STATEMENTS, 10);
  }

  program(): Statement[] {
    const main = this.place === "step" ? this.steppedFunction() : this.loopingFunction();
    return [...neededBy(main, this.lines(DEFINITIONS)), ...main];
  }

  private withState(body: Statement[]): Statement[] {
    return [...neededBy(body, this.lines(STATE)), ...body];
  }

  private loopingFunction(): Statement[] {
    const isGenerator = this.place === "generator";
    const body = this.withState([this.hotLoop(isGenerator ? [["if i % 3: yield i"]] : []), ...this.lines(SUMMARY)]);
    if (this.place === "module") return body;
    const call = isGenerator ? "for _ in main(): out.append(G)" : "main()";
    return [
      ["def main():\n    global G", body],
      this.guarded([[call]], ""),
      ...(this.random.chance(30) ? [[call]] : []),
    ];
  }

  private steppedFunction(): Statement[] {
    const block = this.block(this.random.between(2, 5), BLOCK_DEPTH, false);
    return [
      ["def step(i):\n    global G", this.withState([...block, ["return a, b, c, x"]])],
      ["for i in range(200):", [this.guarded([["out.append(step(i))"]], "G = 3")]],
    ];
  }

  private hotLoop(ending: Statement[]): Statement {
    const passes = this.random.between(160, 220);
    const header = this.random.chance(75) ? `for i in range(${passes}):` : `i = -1\nwhile (i := i + 1) < ${passes}:`;
    const sections = Array.from({ length: this.random.between(1, 3) }, () => {
      const block = this.block(this.random.between(1, 3), BLOCK_DEPTH, true);
      return this.random.chance(85) ? [this.guarded(block, RECOVERY)] : block;
    });
    return [header, [...sections.flat(), this.guarded(this.lines(["if <when>: <change>"]), ""), ...ending]];
  }

  private guarded(block: Statement[], recovery: string): Statement {
    const handler = ["out.append(describe(error))", recovery].filter(Boolean);
    return ["try:", block, "except Exception as error:", this.lines(handler)];
  }

  private block(length: number, depth: number, inLoop: boolean): Statement[] {
    return Array.from({ length }, () => this.statement(depth, inLoop));
  }

  private statement(depth: number, inLoop: boolean): Statement {
    if (depth > 0 && this.random.chance(28)) {
      // Nested `while` loops that shared a counter would never end.
      const template = this.random.pick(COMPOUND_STATEMENTS).replaceAll("steps", `steps${depth}`);
      return template
        .split(/\n(\.\.\.)\n?/)
        .filter(Boolean)
        .map((part) => (part === "..." ? this.block(this.random.between(1, 2), depth - 1, inLoop) : this.expand(part)));
    }
    const template = this.random.pick(this.random.chance(45) ? COMMON_STATEMENTS : this.simpleStatements);
    return [this.expand(inLoop ? template : template.replace("continue", "return i"))];
  }

  private lines(templates: string[]): Statement[] {
    return templates.map((template) => [this.expand(template)]);
  }

  private expand(template: string, depth = EXPRESSION_DEPTH): string {
    return template.replace(/<([a-z]+)>/g, (_, name: string) => {
      if (name !== "number") return this.expand(this.random.pick(this.choices[name]), depth);
      const kind = depth <= 1 ? "leaf" : this.random.pick(["leaf", "operation", "operation", "feature", "feature"]);
      return this.expand(`<${kind}>`, depth - 1);
    });
  }
}

export function generateProgram(seed: number): Program {
  return { seed, body: new Generator(new Random(seed)).program() };
}
