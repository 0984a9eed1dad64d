import { type Counterexample, type Preflight, PreflightError } from "preflight-wasm";
import type { Card, Outcome, Pane, Texts, View } from "../model.js";
import { type Finding, type Findings, fromDiff, fromHosts, fromReport } from "./findings.js";
import { display, parseExactly } from "./json.js";
import { findPlaces, locate, placeAt } from "./places.js";
import { listTools } from "./tools.js";

const MAX_CARDS = 200;

const INPUTS: Record<View, Pane[]> = {
  check: ["snapshot", "requirements"],
  diff: ["previous", "snapshot"],
  hosts: ["snapshot"],
};

const PROMPTS: Record<Pane, string> = {
  previous: "Paste or drop the earlier tools/list result",
  snapshot: "Paste or drop a tools/list result",
  requirements: "Tick the tools that your workflow uses",
};

export function evaluate(preflight: Preflight, view: View, texts: Texts, host: string | undefined): Outcome {
  const panes = INPUTS[view];
  const tools = view === "check" ? listTools(preflight, texts) : undefined;
  const empty = panes.find((pane) => texts[pane].trim() === "");
  if (empty) return { tone: "note", verdict: "READY", summary: PROMPTS[empty], cards: [], tools };

  const cards = panes.flatMap((pane) => syntaxError(preflight, pane, texts[pane]) ?? []);
  if (cards.length > 0) return { tone: "unsure", verdict: "INVALID", summary: "That is not strict JSON", cards, tools };

  // Each text is by now exactly one JSON value, so none can close its member and open another.
  const request = `{${panes.map((pane) => `"${pane}":${texts[pane]}`).join(",")}}`;
  const { findings, ...outcome } = ask(preflight, view, request, host);
  const shown = findings.slice(0, MAX_CARDS);
  return { ...outcome, cards: toCards(preflight, texts, shown), omitted: findings.length - shown.length, tools };
}

function syntaxError(preflight: Preflight, pane: Pane, text: string): Card | undefined {
  try {
    locate(preflight, text);
    return undefined;
  } catch (error) {
    if (!(error instanceof PreflightError)) throw error;
    const place = placeAt(pane, text, error.details?.line ?? 1, error.details?.column ?? 1);
    return { tone: "unsure", label: "INVALID", subject: error.code, reason: error.message, places: [place] };
  }
}

function ask(preflight: Preflight, view: View, request: string, host: string | undefined): Findings {
  try {
    const response = preflight.call(view, request);
    if (view === "check") return fromReport(parseExactly<ReturnType<Preflight["check"]>>(response).check);
    return view === "diff" ? fromDiff(parseExactly(response)) : fromHosts(JSON.parse(response), host);
  } catch (error) {
    if (!(error instanceof PreflightError)) throw error;
    return fromRefusal(error, INPUTS[view]);
  }
}

function fromRefusal(error: PreflightError, panes: Pane[]): Findings {
  const problems = error.details?.problems ?? [{ path: "", code: error.code, message: error.message }];
  const findings = problems.map(
    ({ path, code, message }): Finding => ({
      tone: "unsure",
      label: "INVALID",
      subject: code,
      reason: message,
      targets: panes
        .filter((pane) => path.split("/")[1] === pane)
        .map((pane) => ({ pane, pointer: path.slice(pane.length + 1), literal: true })),
    }),
  );
  return { tone: "unsure", verdict: "INVALID", summary: "The input cannot be evaluated", findings };
}

function toCards(preflight: Preflight, texts: Texts, findings: Finding[]): Card[] {
  const targets = findings.map((finding) => finding.targets);
  const places = findPlaces(preflight, texts, targets);
  return findings.map(({ targets: _, counterexample, ...card }, i) => ({
    ...card,
    places: places[i] ?? [],
    counterexample: counterexample && illustrate(preflight, counterexample),
  }));
}

function illustrate(preflight: Preflight, { instance, path }: Counterexample): Card["counterexample"] {
  const text = display(instance);
  const [culprit] = locate(preflight, text, [path]);
  // A missing key leads to the whole value, and marking everything would say nothing.
  return { text, culprit: culprit?.start ? culprit : { start: 0, end: 0 } };
}
