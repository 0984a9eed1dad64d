import * as example from "../example.js";
import { button, element, find } from "./dom.js";
import { Editor } from "./editor.js";
import { fromFragment, toFragment } from "./link.js";
import { type Outcome, PANES, type Pane, type Rewrite, type Texts, type Tone, type View } from "./model.js";
import { ask } from "./remote.js";
import { type Actions, showOutcome } from "./results.js";

const EXAMPLES: Record<string, Texts> = {
  broken: { ...example },
  fitting: { ...example, snapshot: example.previous },
  blank: { previous: "", snapshot: "", requirements: "" },
};

const perPane = <T>(make: (pane: Pane) => T) =>
  Object.fromEntries(PANES.map((pane) => [pane, make(pane)])) as Record<Pane, T>;

const editors = perPane(setUpPane);
const texts = () => perPane((pane) => editors[pane].text);
const view = () => find<HTMLInputElement>("[name=view]:checked").value as View;

let host: string | undefined;
let evaluating = false;
let stale = false;
let rewrites = Promise.resolve();

const actions: Actions = {
  reveal: (place) => editors[place.pane].reveal(place),
  setRequired: (tool, wanted) => rewrite("requirements", () => ask("setRequired", texts(), tool, wanted)),
  chooseHost(id) {
    host = host === id ? undefined : id;
    void refresh();
  },
};

/** Evaluates what is on the page. Edits made meanwhile wait for one more round, not for one each. */
async function refresh(): Promise<void> {
  stale = true;
  if (evaluating) return;
  evaluating = true;
  find("main").ariaBusy = "true";
  let outcome: Outcome;
  do {
    stale = false;
    outcome = await ask("evaluate", view(), texts(), host).catch(
      (error: Error): Outcome => ({ tone: "unsure", verdict: "ERROR", summary: error.message, cards: [] }),
    );
  } while (stale);
  evaluating = false;
  find("main").ariaBusy = "false";
  showOutcome(outcome, host, actions);
  markLines(outcome);
}

function markLines({ cards }: Outcome): void {
  const marks = perPane(() => new Map<number, Tone>());
  // The worst cards come first, and their colour wins.
  for (const { places, tone } of cards.toReversed()) {
    for (const { pane, line } of places) marks[pane].set(line, tone);
  }
  for (const pane of PANES) editors[pane].mark(marks[pane]);
}

function setTexts(next: Partial<Texts>): void {
  for (const pane of PANES) editors[pane].text = next[pane] ?? editors[pane].text;
  void refresh();
}

/** Replaces text for the reader, who can take that back: a textarea's own undo does not reach it. */
function replace(next: Partial<Texts>, message: string): void {
  const before = texts();
  setTexts(next);
  const undo = () => {
    setTexts(before);
    notify();
  };
  notify(message, button("", undo, "Undo"));
}

/** Replaces one pane's text. Rewrites take turns, since each reads what the last one wrote. */
function rewrite(pane: Pane, make: () => Promise<Rewrite>): void {
  rewrites = rewrites
    .then(make)
    .then(({ text, message }) => replace({ [pane]: text }, message))
    .catch((error: Error) => {
      notify(`Nothing was changed: ${error.message}`);
      return refresh();
    });
}

function notify(...message: (Node | string)[]): void {
  const dismiss = Object.assign(
    button("", () => notify(), "×"),
    { ariaLabel: "Dismiss" },
  );
  find("#notice").replaceChildren(message.length > 0 ? element("p", "", ...message, dismiss) : "");
}

function setUpPane(pane: Pane): Editor {
  const root = find(`#${pane}`);
  const picker = find<HTMLInputElement>("[type=file]", root);
  const open = (file: File | undefined) => file && rewrite(pane, () => readText(file));
  const editor = new Editor(root, () => {
    notify(); // by now, Undo would lose what was typed
    void refresh();
  });

  find(".open", root).addEventListener("click", () => picker.click());
  find(".format", root).addEventListener("click", () => rewrite(pane, () => ask("format", editor.text)));
  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    picker.value = "";
  });
  root.addEventListener("dragenter", () => root.classList.add("dropping"));
  root.addEventListener("dragleave", ({ relatedTarget }) =>
    root.classList.toggle("dropping", root.contains(relatedTarget as Node | null)),
  );
  root.addEventListener("drop", (event) => {
    root.classList.remove("dropping");
    open(event.dataTransfer?.files[0]);
  });
  return editor;
}

/** Unlike File.text, a FileReader honours the byte-order mark of UTF-16. */
function readText(file: File): Promise<Rewrite> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve({ text: String(reader.result), message: `Opened ${file.name}.` }));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsText(file);
  });
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment({ view: view(), texts: texts() }));
  const where = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(location.href))
    .then(
      () => "Link copied.",
      () => "The link is in the address bar.",
    );
  notify(`${where} It contains your snapshots and requirements.`);
}

async function followLink(): Promise<boolean> {
  const state = await fromFragment(location.hash).catch(() => notify("That link is damaged or cut short."));
  if (!state) return false;
  find<HTMLInputElement>(`[name=view][value=${state.view}]`).checked = true;
  setTexts(state.texts);
  return true;
}

// A file dropped beside a pane would make the browser leave the page.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
for (const choice of document.querySelectorAll<HTMLButtonElement>("#examples button")) {
  choice.addEventListener("click", () => replace(EXAMPLES[choice.value] ?? {}, "Replaced the texts."));
}
find("#views").addEventListener("change", refresh);
find("#share").addEventListener("click", () => share().catch((error: Error) => notify(`No link: ${error.message}`)));
addEventListener("hashchange", followLink);
if (!(await followLink())) setTexts(example);
