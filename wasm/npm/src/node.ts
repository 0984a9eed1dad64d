import { readFile } from "node:fs/promises";
import type { Build, Preflight } from "./api.js";
import { start } from "./evaluator.js";

export * from "./api.js";

/** Starts the evaluator: the build in this package, or another that you supply. */
export async function load(build?: Build): Promise<Preflight> {
  return start(build ?? (await readFile(new URL("./preflight.wasm", import.meta.url))));
}
