/** Puts the core's documents into words. Nothing here decides anything. */

import type { Change, Check, Counterexample, Diff, HostFinding, Hosts, Report, Verdict } from "preflight-wasm";
import type { Card, Outcome, Tone } from "../model.js";
import type { Target } from "./places.js";

/** A card whose pointers have not been followed yet. */
export type Finding = Omit<Card, "places" | "counterexample"> & {
  targets: Target[];
  counterexample?: Counterexample | undefined;
};

export type Findings = Omit<Outcome, "cards"> & { findings: Finding[] };

const MAX_PLACES = 12;

const TONES: Record<Verdict | Check["result"] | Change["severity"] | HostFinding["severity"], Tone> = {
  PASS: "pass",
  COMPATIBLE: "pass",
  FAIL: "fail",
  BREAKING: "fail",
  ERROR: "fail",
  SYSTEM_ERROR: "fail",
  error: "fail",
  INCOMPLETE: "unsure",
  NOT_RUN: "unsure",
  UNDECIDED: "unsure",
  UNSUPPORTED: "unsure",
  warning: "unsure",
  NOTICE: "note",
};

const EFFECTS: Record<HostFinding["effect"], string> = {
  request: "The whole model request is rejected.",
  server: "Every tool of the server is dropped.",
  tool: "The tool is dropped.",
  call: "Calls to the tool fail.",
  ignored: "The constraint is silently removed or rewritten.",
};

const failuresFirst = (a: Finding, b: Finding) => Number(b.tone === "fail") - Number(a.tone === "fail");

function tally(counts: Record<string, number>): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([what, count]) => `${count} ${what}`).join(", ");
}

export function fromReport({ verdict, checks, warnings = [], coverage, limitations }: Report): Findings {
  const problems = checks
    .filter((check) => check.result !== "PASS")
    .map(
      (check): Finding => ({
        tone: TONES[check.result],
        label: check.result,
        subject: check.check_id,
        reason: check.reason ?? "",
        hint: check.hint,
        counterexample: check.counterexample,
        targets: [
          { pane: "snapshot", pointer: check.evidence_path },
          { pane: "requirements", pointer: check.requirement_path },
        ],
      }),
    );
  const notes = warnings.map(
    (warning): Finding => ({
      tone: "note",
      label: "WARNING",
      subject: warning.check_id ?? warning.code,
      reason: warning.reason,
      hint: warning.hint,
      targets: [{ pane: "snapshot", pointer: warning.evidence_path }],
    }),
  );
  const { failed, errors, unsupported, not_run, passed } = coverage;
  return {
    tone: TONES[verdict],
    verdict,
    summary: `Checks: ${tally({ failed, "in error": errors, unsupported, "not run": not_run, passed }) || "none"}`,
    findings: [...problems.sort(failuresFirst), ...notes],
    passed: checks.filter((check) => check.result === "PASS").map((check) => check.check_id),
    note: limitations.join(" "),
  };
}

export function fromDiff({ verdict, counts, changes }: Diff): Findings {
  const { breaking, undecided, compatible, notice } = counts;
  return {
    tone: TONES[verdict],
    verdict,
    summary: `Changes: ${tally({ breaking, undecided, compatible, "to note": notice }) || "none"}`,
    findings: changes.map((change) => ({
      tone: TONES[change.severity],
      label: change.severity,
      subject: `${change.tool} ${change.path}`.trim(),
      reason: change.reason,
      counterexample: change.counterexample,
      targets: [
        { pane: "previous", pointer: change.previous_evidence_path },
        { pane: "snapshot", pointer: change.evidence_path },
      ],
    })),
  };
}

/** One problem is one finding, however many tools have it and hosts mind it. */
export function fromHosts({ verdict, hosts, findings, note }: Hosts, only: string | undefined): Findings {
  const groups = new Map<string, { first: HostFinding; hosts: Set<string>; tools: Map<string, string | null> }>();
  for (const finding of findings.filter(({ host }) => only === undefined || host === only)) {
    const key = JSON.stringify([finding.rule, finding.severity, finding.effect, finding.reason, finding.source]);
    const group = groups.get(key) ?? { first: finding, hosts: new Set(), tools: new Map() };
    groups.set(key, group);
    group.hosts.add(finding.host);
    group.tools.set(finding.path, finding.tool);
  }
  const cards = [...groups.values()].map(({ first, hosts, tools }): Finding => {
    const shown = [...tools].slice(0, MAX_PLACES);
    const rest = tools.size > shown.length ? ` ${tools.size - shown.length} more places are not shown.` : "";
    return {
      tone: TONES[first.severity],
      label: first.severity.toUpperCase(),
      subject: `${[...hosts].join(", ")}: ${first.rule}`,
      reason: first.reason,
      hint: first.hint,
      footnote: `${EFFECTS[first.effect]} Evidence from ${first.evidence_date}.${rest}`,
      source: first.source,
      targets: shown.map(([pointer, tool]) => ({ pane: "snapshot", pointer, label: tool ?? undefined })),
    };
  });
  const refusing = hosts.filter((host) => host.errors > 0).length;
  return {
    tone: TONES[verdict],
    verdict,
    summary: `Hosts: ${tally({ "with errors": refusing, "without errors": hosts.length - refusing })}`,
    findings: cards.sort(failuresFirst),
    hosts,
    note,
  };
}
