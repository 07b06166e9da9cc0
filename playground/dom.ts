// Making the page's elements. Text is only ever added as text.

export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const faint = (text: string | number): HTMLElement => element("span", "faint", String(text));
export const note = (text: string): HTMLElement => element("p", "note", text);

export function row(cells: (Node | string)[], className = ""): HTMLElement {
  return element("tr", className, ...cells.map((cell) => element("td", "", cell)));
}

export function table(headings: string[], rows: HTMLElement[]): HTMLElement {
  return element("table", "", element("tr", "", ...headings.map((text) => element("th", "", text))), ...rows);
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000
    ? `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`
    : `${(milliseconds / 1000).toFixed(2)} s`;
}
