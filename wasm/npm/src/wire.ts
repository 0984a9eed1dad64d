/** The shapes of requests and responses. They describe; the core alone validates. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A `tools/list` result, the JSON-RPC response around it, a bare array of tools, or a captured snapshot. */
export type Snapshot = object;

export type TypeName = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

export type Schema = boolean | object;

/** Claims by field or path. The open string admits JSON imported from a file. */
export type Claims = Record<string, TypeName | (string & {}) | Schema | undefined>;

export interface ExposedToolIdentifier {
  server_identifier: string;
  separator: string;
  max_characters: number;
}

export interface ToolRequirement {
  name: string;
  provided_input_fields?: Claims;
  optional_input_fields?: Claims;
  provided_input_schema?: Schema;
  example_calls?: readonly object[];
  required_output_paths?: Claims;
  optional_output_paths?: Claims;
  output_when?: Schema;
  accepted_output_schema?: Schema;
  example_results?: readonly unknown[];
  required_annotations?: Record<string, boolean | undefined>;
  description_digest?: string;
  estimated_input_bytes?: number;
  required_input_schema_dialect?: string;
  required_output_schema_dialect?: string;
  array_item_schema_requirements?: readonly { schema_location: string; applies_when_modes?: readonly string[] }[];
}

export interface Requirements {
  $schema?: string;
  schema_version?: string;
  required_tools: readonly ToolRequirement[];
  hosts?: readonly string[];
  protocol_revision?: string;
  transport?: string;
  max_snapshot_age_seconds?: number;
  caller_profile_mode?: string;
  exposed_tool_identifier?: ExposedToolIdentifier;
}

export interface CheckRequest {
  snapshot: Snapshot;
  requirements: Requirements;
  capability_key?: string;
  revision_label?: string;
  previous?: { snapshot: Snapshot; report?: Report; revision_receipt?: Receipt };
}

export interface CheckResponse {
  check: Report;
  revision_receipt?: Receipt;
}

export type Verdict = "PASS" | "FAIL" | "INCOMPLETE" | "UNSUPPORTED" | "SYSTEM_ERROR";

export type Result = "PASS" | "FAIL" | "NOT_RUN" | "UNSUPPORTED" | "ERROR";

export interface Profile {
  id: string;
  version: string;
}

export interface Counterexample {
  /** A whole arguments object that the tool rejects, or a whole result that it may return. */
  instance: Json;
  /** A JSON Pointer to the offending part of `instance`. */
  path: string;
}

export interface Check {
  check_id: string;
  result: Result;
  code?: string;
  reason?: string;
  hint?: string;
  expected?: Json;
  observed?: Json;
  /** A JSON Pointer into the stored form of the snapshot. */
  evidence_path?: string;
  /** A JSON Pointer into the requirements. */
  requirement_path?: string;
  counterexample?: Counterexample;
}

export interface Warning {
  check_id?: string;
  code: string;
  reason: string;
  hint?: string;
  evidence_path?: string;
}

export interface Report {
  schema_version: string;
  run_id: string;
  evaluated_at: string;
  lifecycle: string;
  verdict: Verdict;
  subject: { snapshot_digest: string; capability_key?: string | null; revision_label?: string | null };
  source: { kind: string; captured_at: string | null; observed_at: null; live_endpoint_observed: false };
  profile: Profile;
  runner: { name: string; version: string };
  requirements_digest: string;
  coverage: Record<"required" | "executed" | "passed" | "failed" | "not_run" | "unsupported" | "errors", number>;
  checks: Check[];
  warnings?: Warning[];
  limitations: string[];
  trust: Record<string, Json>;
  revision_changes: { compared: boolean };
}

export interface ReceiptSide {
  snapshot_digest: string;
  report_digest: string | null;
  /** Only on the previous side: the receipt that came with its report. */
  receipt_digest?: string | null;
  revision_label: string | null;
  evaluated_at: string;
  verdict: Verdict;
}

export interface Transition {
  check_id: string;
  /** Null on a side that has no such check. */
  previous: Result | null;
  current: Result | null;
  previous_code?: string;
  current_code?: string;
}

export interface ReceiptChange {
  id: string;
  scope: "SNAPSHOT" | "PROTOCOL" | "REQUIRED_TOOL" | "UNREQUIRED_TOOL";
  kind: "ADDED" | "REMOVED" | "CHANGED";
  tool?: string;
  path: string;
  before?: Json;
  after?: Json;
  isolated: "DIRECT_EFFECT_OBSERVED" | "NO_ISOLATED_EFFECT_OBSERVED" | "NOT_EVALUATED";
}

export interface Receipt {
  schema_version: string;
  analysis: { id: string; version: string; digest: string };
  subject: Record<string, Json>;
  source: Record<string, Json>;
  previous: ReceiptSide;
  current: ReceiptSide;
  baseline: { status: "REEVALUATION_MATCHED" | "REEVALUATION_MISMATCH" | "EVALUATOR_CHANGED" | "NOT_AVAILABLE" };
  global: {
    status: "COMPLETE" | "INCOMPLETE" | "NOT_AVAILABLE";
    previous_conclusion_holds: boolean;
    conclusion_transition:
      | "STILL_PASS"
      | "NO_LONGER_PASS"
      | "NOW_PASS"
      | "STILL_NON_PASS_SAME_FINDINGS"
      | "STILL_NON_PASS_FINDINGS_CHANGED";
    transitions: Transition[];
    total: number;
  };
  changes: { status: "COMPLETE" | "INCOMPLETE"; items: ReceiptChange[]; total: number };
  per_change_analysis: { limit: number; evaluated: number; status: string; interaction_effects: string };
  explanation: { check_id: string; cause: string; change_ids: string[]; detail: string }[];
  limitations: string[];
  caller_owns_operational_decision: true;
  core_digest: string;
  receipt_digest: string;
}

/** A lint answers however wrong the two objects are. */
export interface LintRequest {
  snapshot: object;
  requirements: object;
}

export interface Lint {
  schema_version: string;
  profile: Profile | null;
  is_compatibility_evidence: false;
  live_endpoint_observed: false;
  note: string;
  findings: {
    kind: string;
    location: string;
    detail: string;
    expect: "HTTP_422" | "UNSUPPORTED" | "FAIL" | "NOT_RUN";
  }[];
  counts: Record<string, number>;
}

export interface DiffRequest {
  previous: Snapshot;
  snapshot: Snapshot;
}

export interface Change {
  severity: "BREAKING" | "UNDECIDED" | "COMPATIBLE" | "NOTICE";
  code: string;
  tool: string;
  /** The part of the tool, such as `input.filter.labels[]`; empty for the tool as a whole. */
  path: string;
  reason: string;
  counterexample?: Counterexample;
  successor?: string;
  evidence_path?: string;
  previous_evidence_path?: string;
}

export interface Diff {
  schema_version: string;
  verdict: "PASS" | "FAIL" | "UNSUPPORTED";
  counts: Record<"breaking" | "undecided" | "compatible" | "notice", number>;
  changes: Change[];
}

export interface HostsRequest {
  snapshot: Snapshot;
  /** Pack ids. The default is all of them. */
  hosts?: readonly string[];
  exposed_tool_identifier?: ExposedToolIdentifier;
}

export interface HostFinding {
  host: string;
  rule: string;
  severity: "error" | "warning";
  effect: "request" | "server" | "tool" | "call" | "ignored";
  /** Null when the finding concerns the whole listing. */
  tool: string | null;
  /** A JSON Pointer into the stored form of the snapshot. */
  path: string;
  reason: string;
  hint: string;
  source: string;
  evidence_date: string;
}

export interface HostSummary {
  id: string;
  title: string;
  errors: number;
  warnings: number;
  /** How many of those are not among the findings. */
  omitted: number;
}

export interface Hosts {
  schema_version: string;
  verdict: Verdict;
  note: string;
  hosts: HostSummary[];
  findings: HostFinding[];
}

export interface DraftRequest {
  snapshot: Snapshot;
  tools?: readonly string[];
  /** Recorded `tools/call` requests, or their `params`. */
  calls?: readonly object[];
}

export interface ExplainedDraft {
  requirements: Requirements;
  /** The claims that were left out or weakened, since they do not pass today. */
  omitted: { tool: string; claim: string; reason: string }[];
}

export interface ErrorDetails {
  /** `line` and `column`, from 1, place an error in the JSON text itself. */
  line?: number;
  column?: number;
  problems?: { path: string; code: string; message: string }[];
}
