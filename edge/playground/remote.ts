import type { Answer, Engine, Question } from "./model.js";

const worker = new Worker(new URL("./engine.js", import.meta.url), { type: "module" });
const waiting = new Map<number, (answer: Answer) => void>();
let lastId = 0;

const broken = new Promise<never>((_, reject) => {
  worker.addEventListener("error", () => reject(new Error("the evaluator could not be loaded")));
});

worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
});

/** Calls a method of the engine. */
export async function ask<M extends keyof Engine>(
  method: M,
  ...parameters: Parameters<Engine[M]>
): Promise<ReturnType<Engine[M]>> {
  const question: Question = { id: ++lastId, method, parameters };
  worker.postMessage(question);
  const answer = await Promise.race([broken, new Promise<Answer>((resolve) => waiting.set(question.id, resolve))]);
  if ("error" in answer) throw new Error(answer.error);
  return answer.result as ReturnType<Engine[M]>;
}
