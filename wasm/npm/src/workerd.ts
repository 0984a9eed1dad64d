import type { Build, Preflight } from "./api.js";
import { start } from "./evaluator.js";
// A Worker may not compile WebAssembly itself; it imports the compiled module.
import bundled from "./preflight.wasm";

export * from "./api.js";

/** Starts the evaluator: the build in this package, or another that you supply. */
export function load(build?: Build): Promise<Preflight> {
  return start(build ?? bundled);
}
