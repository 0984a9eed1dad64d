// Asks a peer whether each sub lies within its super: peers.mjs PEERS_FOLDER PEER QUESTIONS_FILE BUDGET_MS
// It prints the answers, with null for a question that the peer refused, and the time for all of them.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { medianMilliseconds } from "./measure.mjs";

const [folder, peer, questionsPath, budget] = process.argv.slice(2);

const loaders = {
  async jsoncompat() {
    const base = join(folder, "node_modules/jsoncompat/jsoncompat_wasm");
    const { initSync, check_compat } = await import(pathToFileURL(`${base}.js`));
    initSync({ module: readFileSync(`${base}_bg.wasm`) });
    return (sub, sup) => check_compat(sub, sup, "deserializer");
  },
  async "json-schema-diff"() {
    const { diffSchemas } = createRequire(join(folder, "index.js"))("json-schema-diff");
    return async (sub, sup) =>
      !(await diffSchemas({ sourceSchema: JSON.parse(sub), destinationSchema: JSON.parse(sup) })).removalsFound;
  },
};

// jsoncompat refuses draft-07 by name, though it reads such schemas well enough.
const text = ({ $schema: _, ...schema }) => JSON.stringify(schema);
const questions = JSON.parse(readFileSync(questionsPath, "utf8")).map((q) => [text(q.sub), text(q.super)]);
const within = await loaders[peer]();
const answers = [];
const took = await medianMilliseconds(Number(budget), async () => {
  for (const [i, question] of questions.entries()) {
    try {
      answers[i] = await within(...question);
    } catch {
      answers[i] = null;
    }
  }
});
process.stdout.write(JSON.stringify({ answers, took: `${took}ms` }));
