import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Failure } from "./messages.ts";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--green)" },
  { tag: [tags.number, tags.bool, tags.null, tags.meta], color: "var(--amber)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className], color: "var(--blue)" },
  { tag: tags.comment, color: "var(--faint)" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--text)", padding: "10px 0", outline: "none" },
  ".cm-gutters": { background: "var(--card)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { paddingRight: "10px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--wash)" },
  ".cm-lintRange-error": { backgroundColor: "#ff5a5a26" },
  ".cm-tooltip": { background: "var(--card)", border: "1px solid var(--line)" },
});

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, text: string, onChange: () => void) {
    const keys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    const extensions = [
      ...[python(), syntaxHighlighting(COLOURS), indentUnit.of("    "), indentOnInput(), bracketMatching()],
      ...[lintGutter(), lineNumbers(), highlightActiveLine(), history(), THEME],
      keymap.of([...keys, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Python source" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ];
    this.view = new EditorView({ parent, doc: text, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** It can be undone. */
  set text(insert: string) {
    this.mark();
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  /** Marks where an error is, or with none takes the mark away. */
  mark(failure?: Failure): void {
    const { view } = this;
    if (!failure?.line) return view.dispatch(setDiagnostics(view.state, []));
    const line = view.state.doc.line(Math.min(Math.max(failure.line, 1), view.state.doc.lines));
    const from = Math.max(Math.min(line.from + (failure.column ?? 1) - 1, line.to - 1), line.from);
    const diagnostic = { from, to: line.to, severity: "error", message: failure.summary } as const;
    view.dispatch(setDiagnostics(view.state, [diagnostic]), { effects: EditorView.scrollIntoView(from) });
  }
}
