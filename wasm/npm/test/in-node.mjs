import { readFileSync } from "node:fs";
import * as api from "preflight-wasm";
import { answers } from "./answers.mjs";

console.log(JSON.stringify(answers(api, await api.load(), JSON.parse(readFileSync(process.argv[2], "utf8")))));
