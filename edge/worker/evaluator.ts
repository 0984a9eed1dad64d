import { load } from "preflight-wasm";
import { previous, requirements, snapshot } from "../example.js";

export const preflight = await load();

/** A tool with the keywords that generated schemas favour, and that the example lacks. */
function generated(maxLength: number): object[] {
  const properties = {
    id: { type: "string", format: "uuid", pattern: "^[0-9a-f-]+$", maxLength, description: '"Quoted", naïve\n' },
    page: { anyOf: [{ $ref: "#/$defs/page" }, { type: "null" }], default: null },
    tags: { type: "array", items: { type: "string", enum: ["a", "b"] }, minItems: 1 },
    kind: { oneOf: [{ const: maxLength }, { type: "boolean" }] },
    extra: { type: "object", additionalProperties: { type: "number", exclusiveMinimum: 0.5 } },
  };
  const $defs = { page: { type: "object", properties: { size: { type: "integer", minimum: 1 } } } };
  const $schema = "http://json-schema.org/draft-07/schema#";
  const schema = { $schema, type: "object", properties, required: ["id"], additionalProperties: false, $defs };
  return [{ name: `get_${maxLength}` }, { name: "get", inputSchema: schema, outputSchema: schema }];
}

// V8 compiles a function when it is first called, and well only once it is hot.
// Start-up has a second of CPU to spend on that, and a request on the free plan has
// ten milliseconds. There are enough rounds for the garbage collector to run too.
const WARM_UP_ROUNDS = 12;
const [before, after] = [generated(40), generated(36)];
const drafted = preflight.draft({ snapshot: before });
const example = `{"snapshot":${snapshot},"requirements":${requirements}}`;
for (let round = 0; round < WARM_UP_ROUNDS; round++) {
  preflight.call("check", example);
  preflight.call("lint", example);
  preflight.call("diff", `{"previous":${previous},"snapshot":${snapshot}}`);
  preflight.check({ snapshot: round % 2 ? before : after, requirements: drafted });
  preflight.diff({ previous: before, snapshot: after });
}
