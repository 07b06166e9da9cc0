// AssemblyScript decorates functions and constants, which Prettier's TypeScript parser refuses. This plug-in hides
// each decorator in a comment while the file is formatted, and prints it on a line of its own.
import { printers as estreePrinters } from "prettier/plugins/estree";
import { parsers as typescriptParsers } from "prettier/plugins/typescript";

const MARK = "assemblyscript-decorator:";
const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\[^]|[^\x60\\])*\x60`;
const COMMENT = String.raw`//.*|/\*[^]*?\*/`;
const DECORATOR = String.raw`@[\w.]+(?:\((?:${STRING}|[^()"'\x60])*\))?`;
// Strings and comments are matched only so that an `@` inside them is passed over.
const TOKEN = new RegExp(String.raw`${STRING}|${COMMENT}|(${DECORATOR}(?:[ \t]*//.*)?)\s*`, "g");

function hideDecorators(text) {
  return text.replace(TOKEN, (token, decorator) => (decorator ? `//${MARK}${JSON.stringify(decorator)}\n` : token));
}

function printComment(path, options) {
  const { value } = path.node;
  if (value.startsWith(MARK)) return JSON.parse(value.slice(MARK.length));
  return estreePrinters.estree.printComment(path, options);
}

export const parsers = {
  assemblyscript: { ...typescriptParsers.typescript, astFormat: "assemblyscript", preprocess: hideDecorators },
};
export const printers = { assemblyscript: { ...estreePrinters.estree, printComment } };
