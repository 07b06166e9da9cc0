// The playground's page: its controls, and its worker.
import { byId, duration } from "./dom.ts";
import { Editor } from "./editor.ts";
import { clearJit, drawListing, drawObject, noteJitEvent } from "./inspector.ts";
import type { FromPython, ToPython } from "./messages.ts";
import { setUpRace } from "./race.ts";
import { ask, clearScreen, show, withdrawQuestion } from "./screen.ts";
import { linkTo, sharedSource } from "./share.ts";

/** From tools/playground.ts: the sources in examples/, by title. */
declare const EXAMPLES: Record<string, string>;

const OUTPUT_MS = 40;
const LISTING_MS = 400;
/** A worker that has not stopped by then is replaced. */
const PATIENCE_MS = 1500;

const [runButton, stopButton] = ["run", "stop"].map((id) => byId<HTMLButtonElement>(id));
const [examples, functions] = ["examples", "functions"].map((id) => byId<HTMLSelectElement>(id));
const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
const say = (text: string): void => void (byId("status").textContent = text);
const send = (message: ToPython): void => worker.postMessage(message);

/** A browser may refuse storage altogether. */
function stored(key: string, value?: string): string | undefined {
  try {
    if (value !== undefined) localStorage.setItem(`krait-${key}`, value);
    return localStorage.getItem(`krait-${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

let worker = startWorker();
let isRunning = false;
let impatience: number | undefined;
let isLoadingText = false;

const draft = stored("draft");
const editor = new Editor(byId("editor"), draft ?? Object.values(EXAMPLES)[0], () => {
  // Only the user's own typing replaces their draft.
  if (isLoadingText) return;
  stored("draft", editor.text);
  examples.value = "";
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
});

function load(source: string): void {
  isLoadingText = true;
  editor.text = source;
  isLoadingText = false;
}

function startWorker(): Worker {
  const started = new Worker("workers/python.js", { type: "module" });
  started.onmessage = ({ data }: MessageEvent<FromPython>) => receive(data);
  started.onerror = () => say("Python could not be loaded.");
  return started;
}

function setRunning(value: boolean): void {
  clearTimeout(impatience);
  isRunning = value;
  const hadFocus = document.activeElement === (value ? runButton : stopButton);
  [runButton.disabled, stopButton.disabled] = [value, !value];
  if (hadFocus) (value ? stopButton : runButton).focus();
  withdrawQuestion();
}

function receive(message: FromPython): void {
  switch (message.kind) {
    case "ready":
      if (!isRunning && byId("status").textContent === "Loading…") say("Ready");
      return;
    case "written":
      show(message.parts);
      return void setTimeout(() => send({ kind: "shown" }), OUTPUT_MS);
    case "ask":
      return ask(message.prompt, (text) => send({ kind: "line", text }));
    case "jit":
      return noteJitEvent(message.message, message.milliseconds);
    case "listing":
      return drawListing(message.listing);
    case "inspected":
      return drawObject(message.object);
    case "ended": {
      const { failure, wasStopped, milliseconds } = message;
      setRunning(false);
      if (failure) show([["error", failure.traceback]]);
      editor.mark(failure);
      say(`${wasStopped ? "Stopped after" : failure ? "Failed after" : "Finished in"} ${duration(milliseconds)}`);
      return send({ kind: "list", name: functions.value });
    }
  }
}

function run(): void {
  if (isRunning) return;
  clearScreen();
  clearJit();
  editor.mark();
  setRunning(true);
  say("Running…");
  send({ kind: "run", source: editor.text });
}

function replaceWorker(): void {
  worker.terminate();
  worker = startWorker();
  setRunning(false);
  say("Stopped");
}

function stop(): void {
  send({ kind: "stop" });
  clearTimeout(impatience);
  impatience = window.setTimeout(replaceWorker, PATIENCE_MS);
}

function inspect(event?: Event): void {
  event?.preventDefault();
  send({ kind: "inspect", expression: byId<HTMLInputElement>("expression").value });
}

function selectTab(chosen: HTMLElement): void {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")!).hidden = tab !== chosen;
  }
  if (chosen.id === "memory-tab" && !byId("object").hasChildNodes()) inspect();
}

async function share(): Promise<void> {
  const link = await linkTo(editor.text);
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    say("Link copied");
  } catch {
    say("The link is in the address bar");
  }
}

async function openShared(): Promise<boolean> {
  const source = await sharedSource().catch(() => void say("This link is damaged, or its program is too long."));
  if (source !== undefined) load(source);
  if (location.hash) examples.value = "";
  return !!location.hash;
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  stored("theme", (dataset.theme = isDark ? "light" : "dark"));
}

document.documentElement.dataset.theme = stored("theme") ?? "";
examples.append(...Object.keys(EXAMPLES).map((title) => new Option(title)));
examples.selectedIndex = draft === undefined ? 1 : 0;
examples.onchange = () => load(EXAMPLES[examples.value]);
runButton.onclick = run;
stopButton.onclick = stop;
byId("share").onclick = share;
byId("theme").onclick = switchTheme;
byId("inspect").onsubmit = inspect;
functions.onchange = byId("specialised").onchange = () => send({ kind: "list", name: functions.value });
window.setInterval(
  () => isRunning && !byId("bytecode").hidden && send({ kind: "list", name: functions.value }),
  LISTING_MS,
);
addEventListener("hashchange", openShared);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  (isRunning ? stop : run)();
});
for (const [index, tab] of tabs.entries()) {
  tab.onclick = () => selectTab(tab);
  tab.onkeydown = ({ key }) => {
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (target === undefined) return;
    selectTab(tabs.at(target)!);
    tabs.at(target)!.focus();
  };
}
selectTab(tabs[0]);
clearJit();
drawListing({ functions: [], names: [], chosen: null, instructions: [] });
setUpRace();
// Someone else's program, or a draft that may loop, waits for the user.
if (!(await openShared()) && draft === undefined) run();
