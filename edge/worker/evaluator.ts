import { load } from "preflight-wasm";
import { previous, requirements, snapshot } from "../example.js";

export const preflight = await load();

// V8 compiles a function when it is first called. Start-up has a second of CPU to
// spend on that, and a request on the free plan has ten milliseconds.
const both = `{"snapshot":${snapshot},"requirements":${requirements}}`;
preflight.call("check", both);
preflight.call("lint", both);
preflight.call("diff", `{"previous":${previous},"snapshot":${snapshot}}`);
