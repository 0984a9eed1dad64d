import type { Build, Preflight } from "./api.js";
import { start } from "./evaluator.js";

export * from "./api.js";

/** Starts the evaluator: the build in this package, or another that you supply. */
export async function load(build?: Build): Promise<Preflight> {
  return start(build ?? (await download()));
}

async function download(): Promise<ArrayBuffer> {
  // Bundlers recognise this very expression, and copy the file.
  const response = await fetch(new URL("./preflight.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}; serve it, or pass its bytes to load`);
  return response.arrayBuffer();
}
