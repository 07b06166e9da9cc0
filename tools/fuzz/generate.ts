import * as grammar from "./grammar.ts";
import type { Program, Statement } from "./program.ts";
import { Random } from "./random.ts";

const EXPRESSION_DEPTH = 3;
const BLOCK_DEPTH = 2;

class Generator {
  private readonly choices: Record<string, string[]>;
  private readonly simpleStatements: string[];

  constructor(private readonly random: Random) {
    const { feature, change, constant } = grammar.CHOICES;
    this.choices = {
      ...grammar.CHOICES,
      feature: random.subset(feature, random.pick([3, 10, 40])),
      change: random.subset(change, 30),
      constant: random.subset(constant, 50),
    };
    this.simpleStatements = random.subset(grammar.SIMPLE_STATEMENTS, 20);
  }

  program(): Statement[] {
    return [...this.lines(grammar.DEFINITIONS), ...this.main()];
  }

  private main(): Statement[] {
    const body = [...this.lines(grammar.STATE), this.hotLoop(), ...this.lines(grammar.SUMMARY)];
    const place = this.random.pick(["module", "function", "function", "generator", "step"]);
    if (place === "module") return body;
    if (place === "step") return this.steppedFunction();
    const call = place === "generator" ? "for _ in main(): out.append(G)" : "main()";
    if (place === "generator") body.splice(grammar.STATE.length, 1, this.hotLoop([["if i % 3: yield i"]]));
    return [["def main():\n    global G", body], this.guarded([[call]], ""), [call]];
  }

  /** A function that gets hot by being called, and starts from new objects each time. */
  private steppedFunction(): Statement[] {
    const body = [...this.lines(grammar.STATE), ...this.block(this.random.between(2, 5), BLOCK_DEPTH, false)];
    return [
      ["def step(i):\n    global G", [...body, ["return a, b, c, x"]]],
      ["for i in range(200):", [this.guarded([["out.append(step(i))"]], "G = 3")]],
    ];
  }

  private hotLoop(ending: Statement[] = []): Statement {
    const passes = this.random.between(160, 300);
    const header = this.random.chance(75) ? `for i in range(${passes}):` : `i = -1\nwhile (i := i + 1) < ${passes}:`;
    const sections = Array.from({ length: this.random.between(1, 3) }, () => {
      const block = this.block(this.random.between(1, 4), BLOCK_DEPTH, true);
      return this.random.chance(85) ? [this.guarded(block, grammar.RECOVERY)] : block;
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
      // Nested `while` loops that shared an iterator would never end.
      const template = this.random.pick(grammar.COMPOUND_STATEMENTS).replaceAll("steps", `steps${depth}`);
      return template
        .split(/\n(\.\.\.)\n?/)
        .filter(Boolean)
        .map((part) => (part === "..." ? this.block(this.random.between(1, 2), depth - 1, inLoop) : this.expand(part)));
    }
    const template = this.random.pick(this.random.chance(55) ? grammar.COMMON_STATEMENTS : this.simpleStatements);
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
