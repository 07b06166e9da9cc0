// The program's output, and its questions.
import { byId, element } from "./dom.ts";
import { MAX_LENGTH, MAX_PARTS } from "./messages.ts";

const [screen, output, form, label] = ["screen", "output", "ask", "prompt"].map((id) => byId(id));
const answer = byId<HTMLInputElement>("answer");
let length = 0;

export function clearScreen(): void {
  output.replaceChildren();
  length = 0;
  form.hidden = true;
}

export function show(parts: [kind: string, text: string][]): void {
  const isAtEnd = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 40;
  for (const [kind, whole] of parts.slice(-MAX_PARTS)) {
    const text = whole.slice(-MAX_LENGTH);
    output.append(element("span", kind, text));
    length += text.length;
  }
  let isCut = parts.length > MAX_PARTS || parts.some(([, text]) => text.length > MAX_LENGTH);
  while ((length > MAX_LENGTH || output.childNodes.length > MAX_PARTS) && output.childNodes.length > 1) {
    length -= output.firstChild!.textContent!.length;
    output.firstChild!.remove();
    isCut = true;
  }
  if (isCut) {
    const notice = "… earlier output is not shown\n";
    output.prepend(element("span", "faint", notice));
    length += notice.length;
  }
  if (isAtEnd) screen.scrollTop = screen.scrollHeight;
}

export function withdrawQuestion(): void {
  if (form.hidden) return;
  show([["output", `${label.textContent}\n`]]);
  form.hidden = true;
}

/** Ctrl-D ends the input. */
export function ask(prompt: string, reply: (line: string | null) => void): void {
  const finish = (event: Event, line: string | null): void => {
    event.preventDefault();
    form.hidden = true;
    show([
      ["output", prompt],
      ["typed", `${line ?? ""}\n`],
    ]);
    screen.focus();
    reply(line);
  };
  label.textContent = prompt;
  answer.ariaLabel = prompt || "Input";
  answer.value = "";
  form.hidden = false;
  form.onsubmit = (event) => finish(event, answer.value);
  answer.onkeydown = (event) => void (event.ctrlKey && event.key === "d" && finish(event, null));
  answer.focus();
}
