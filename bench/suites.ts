// The benchmark programs, by folder.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";

const LANGUAGE_SUITES = ["programs", "algorithms", "assorted", "everyday", "varied", "practical"];
export const SUITES = [...LANGUAGE_SUITES, "library"];

/** The half of the language's programs that is richest in objects, calls and strings. It is model-labelled. */
const RICH_IN_OBJECTS = `autograd bank caches chart_parser circuit clinic combinators config_parser constraint_layout
  dungeon ecosystem elevators flocking invoices league lisp log_pipeline mail_filter markup message_codec order_book
  ordered_map payroll polynomials query_engine record_store replicas schema_check search_index spelling spreadsheet
  symbolic templates text_chain text_layout tokenizer type_checker workflow`;

export interface Program {
  name: string;
  suite: string;
  path: string;
}

export const isRichInObjects = ({ name }: Program): boolean => RICH_IN_OBJECTS.split(/\s+/).includes(name);

/** With no suite, all of those that time the language. */
export function programsOf(suite?: string): Program[] {
  if (suite === undefined) return LANGUAGE_SUITES.flatMap((each) => programsOf(each));
  if (!SUITES.includes(suite)) throw new Error(`no suite is called "${suite}"; choose from ${SUITES.join(", ")}`);
  const folder = join(import.meta.dirname, suite);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".py"))
    .sort()
    .map((file) => ({ name: basename(file, ".py"), suite, path: join(folder, file) }));
}
