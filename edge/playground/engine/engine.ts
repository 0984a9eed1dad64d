/** The Web Worker. A hard schema may take the core a while, and typing goes on meanwhile. */

import { load } from "preflight-wasm";
import type { Answer, Engine, Question } from "../model.js";
import { evaluate } from "./evaluate.js";
import { format, setRequired } from "./tools.js";

const loading = load().then(
  (preflight): Engine => ({
    evaluate: (view, texts, host) => evaluate(preflight, view, texts, host),
    setRequired: (texts, tool, wanted) => setRequired(preflight, texts, tool, wanted),
    format: (text) => format(preflight, text),
  }),
);

addEventListener("message", async ({ data: { id, method, parameters } }: MessageEvent<Question>) => {
  let answer: Answer;
  try {
    answer = { id, result: Reflect.apply((await loading)[method], undefined, parameters) };
  } catch (error) {
    answer = { id, error: error instanceof Error ? error.message : String(error) };
  }
  postMessage(answer);
});
