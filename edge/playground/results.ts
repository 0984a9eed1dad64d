import type { HostSummary } from "preflight-wasm";
import { button, element, find } from "./dom.js";
import type { Card, Outcome, Place, Tool } from "./model.js";

/** What the reader can do with the results. */
export interface Actions {
  reveal(place: Place): void;
  setRequired(tool: string, wanted: boolean): void;
  chooseHost(id: string): void;
}

export function showOutcome(outcome: Outcome, host: string | undefined, actions: Actions): void {
  find("#verdict").className = outcome.tone;
  find("#verdict strong").textContent = outcome.verdict;
  find("#verdict span").textContent = outcome.summary;
  showTools(outcome.tools, actions);
  keepingFocus(
    find("#hosts"),
    (outcome.hosts ?? []).map((summary) => hostTile(summary, summary.id === host, actions)),
  );
  const { cards, omitted = 0, passed = [], note } = outcome;
  const stack = element(
    "div",
    "stack",
    ...cards.map((card) => cardElement(card, actions)),
    omitted > 0 && element("p", "small", `${omitted} more are not shown. The command line lists them all.`),
    passed.length > 0 && passedList(passed, cards.length === 0),
    note && element("p", "small", note),
  );
  find("#cards").replaceChildren(stack);
}

function cardElement(card: Card, actions: Actions): HTMLElement {
  const links = card.places.map((place) =>
    button("place", () => actions.reveal(place), element("bdi", "", place.label ?? place.pane), `, line ${place.line}`),
  );
  return element(
    "article",
    `card ${card.tone}`,
    element("h3", "", element("span", "badge", card.label), element("code", "", card.subject)),
    element("p", "reason", card.reason),
    card.counterexample && counterexample(card.counterexample),
    card.hint && element("p", "hint", element("b", "", "Fix "), card.hint),
    links.length > 0 && element("p", "places", ...links),
    card.footnote && element("p", "small", `${card.footnote} `, card.source && sourceLink(card.source)),
  );
}

function counterexample({ text, culprit: { start, end } }: NonNullable<Card["counterexample"]>): HTMLElement {
  const marked = end > start && element("mark", "", text.slice(start, end));
  const value = element("pre", "", text.slice(0, start), marked, text.slice(end));
  return element("figure", "", element("figcaption", "", "Counterexample"), value);
}

// The address comes from the core's tables, never from a snapshot.
function sourceLink(href: string): HTMLElement {
  return Object.assign(element("a", "", "Source"), { href, target: "_blank", rel: "noreferrer" });
}

function passedList(ids: string[], open: boolean): HTMLElement {
  const list = element("ul", "");
  for (const id of ids) list.append(element("li", "", id));
  return Object.assign(element("details", "passed", element("summary", "", `${ids.length} passed`), list), { open });
}

function hostTile({ id, title, errors, warnings }: HostSummary, chosen: boolean, actions: Actions): HTMLElement {
  const count = (n: number, noun: string) => (n > 0 ? [`${n} ${noun}${n === 1 ? "" : "s"}`] : []);
  const state = [...count(errors, "error"), ...count(warnings, "warning")].join(", ") || "no findings";
  const tone = errors > 0 ? "fail" : warnings > 0 ? "unsure" : "pass";
  const tile = button(`host ${tone}`, () => actions.chooseHost(id), element("b", "", id), element("span", "", state));
  return Object.assign(tile, { title, value: id, ariaPressed: String(chosen) });
}

// Most keystrokes leave the tools as they are, and there may be thousands.
let shownTools = "";

/** While a text is unreadable there are no tools, and the last ones stay, disabled. */
function showTools(tools: Tool[] | undefined, actions: Actions): void {
  find<HTMLFieldSetElement>(".tools").disabled = !tools;
  if (!tools || JSON.stringify(tools) === shownTools) return;
  shownTools = JSON.stringify(tools);
  const ticked = tools.filter((tool) => tool.required).length;
  find(".tools legend span").textContent = `${ticked} of ${tools.length}`;
  const chips = tools.map(({ name, description, required, present }) => {
    const box = Object.assign(element("input", ""), { type: "checkbox", checked: required, value: name });
    box.addEventListener("change", () => {
      shownTools = ""; // the box has changed, whether or not the requirements will
      actions.setRequired(name, box.checked);
    });
    const chip = element("label", present ? "chip" : "chip absent", box, element("bdi", "", name));
    return Object.assign(chip, { title: present ? description : "Required, but not in the snapshot" });
  });
  keepingFocus(find(".chips"), chips);
}

/** Replaces the children of a container, and gives the focus to the control with the same value. */
function keepingFocus(container: HTMLElement, children: HTMLElement[]): void {
  const controls = () => [...container.querySelectorAll<HTMLInputElement | HTMLButtonElement>("input, button")];
  const focused = controls().find((control) => control === document.activeElement);
  container.replaceChildren(...children);
  if (!focused) return;
  const successor = controls().find((control) => control.value === focused.value) ?? controls()[0];
  successor?.focus({ preventScroll: true });
}
