// Prints the median microseconds of a check of the request in a file, and of ajv doing what it can of that job.
import { readFileSync } from "node:fs";
import Ajv from "ajv";

const [entry, requestFile] = process.argv.slice(2);
const preflight = await (await import(entry)).load();
const request = readFileSync(requestFile, "utf8");

function median(job) {
  const times = [];
  for (const start = performance.now(); performance.now() - start < 3000; ) {
    const before = performance.now();
    job();
    if (before - start > 1500) times.push(performance.now() - before);
  }
  return times.sort((a, b) => a - b)[times.length >> 1] * 1000;
}

// Like the check, ajv starts from the text.
function compileAndValidate(ajv) {
  const { snapshot, requirements } = JSON.parse(request);
  for (const { name } of requirements.required_tools) {
    const { inputSchema, outputSchema } = snapshot.tools.find((tool) => tool.name === name);
    for (const schema of [inputSchema, outputSchema].filter(Boolean)) {
      ajv.compile(schema)({});
      ajv.removeSchema(schema);
    }
  }
}

// A new instance compiles its meta-schema first, as a program that checks once must; a reused one has it ready.
const create = () => new Ajv({ strict: false, validateFormats: false });
const shared = create();
const node = median(() => preflight.call("check", request));
const fresh = median(() => compileAndValidate(create()));
const reused = median(() => compileAndValidate(shared));
console.log(JSON.stringify({ node, fresh, reused }));
