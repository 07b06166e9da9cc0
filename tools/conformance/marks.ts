// Undoes the marks and workarounds in RustPython's copy of the suite. Every line keeps its number.

const MARK = /RUSTPYTHON/;
const DECORATOR = /^\s*@unittest\.(skip|expected)/;
const COMMENT_ALONE = /^\s*# ?TODO:? RUSTPYTHON/;
const STRINGS_AND_COMMENTS = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*/g;

const REPLACEMENTS: [RegExp, string][] = [
  // Doctests that are expected to fail, or skipped.
  [/[ \t]*# ?TODO: RUSTPYTHON.*# ?doctest: ?\+(?:EXPECTED_FAILURE|SKIP)[ \t]*$/gm, ""],
  [/(RUSTPYTHON.*)\+(?:EXPECTED_FAILURE|SKIP)/g, "$1-SKIP"],
  [/(RUSTPYTHON.*\(remove the skip\)\n.*)\+SKIP/g, "$1-SKIP"],
  // Decorators that are applied by a call.
  [/unittest\.skip\("TODO: RUSTPYTHON[^"]*"\)(?=\()/g, ""],
  [/unittest\.(?:skip|expectedFailure)(?=\(.*# TODO: RUSTPYTHON)/g, ""],
  // Code that is commented out or scaled down.
  [/# (fast_tests|"_Fast") +# XXX: RUSTPYTHON.*/g, "$1,"],
  [/^# (import _pickle|from unittest import mock)\b.*/gm, "$1"],
  [/#(@mock\.patch.*) # NOTE\(RUSTPYTHON\).*/g, "$1"],
  [/\) #(, fresh=\['_json'\]\))/g, "$1"],
  [/(RUSTPYTHON; LookupError: unknown encoding: shift_jis\n\s*)# /g, "$1"],
  [/assertGreaterEqual(\(alloc, len\(b\)\)) +# NOTE: RUSTPYTHON patched/g, "assertGreater$1"],
];

function depthChange(line: string): number {
  const code = line.replace(STRINGS_AND_COMMENTS, "");
  return code.split("(").length - code.split(")").length;
}

function withoutDecorators(source: string): string {
  const lines = source.split("\n");
  for (let start = 0; start < lines.length; start++) {
    if (!DECORATOR.test(lines[start])) continue;
    let end = start + 1;
    for (let depth = depthChange(lines[start]); depth > 0 && end < lines.length; end++)
      depth += depthChange(lines[end]);
    const markedAbove = COMMENT_ALONE.test(lines[start - 1] ?? "") && lines[start].includes("expectedFailure");
    if (markedAbove || lines.slice(start, end).some((line) => MARK.test(line))) lines.fill("", start, end);
  }
  return lines.join("\n");
}

export function withoutMarks(source: string): string {
  if (!MARK.test(source)) return source;
  return REPLACEMENTS.reduce((text, [from, to]) => text.replace(from, to), withoutDecorators(source));
}
