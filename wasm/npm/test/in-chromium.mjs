import { copyFileSync } from "node:fs";
import { launch } from "./chromium.mjs";

const [executable, url, folder, casesFile] = process.argv.slice(2);
copyFileSync(casesFile, `${folder}/cases.json`);
const browser = await launch(executable);
try {
  const page = await browser.newPage();
  await page.goto(url);
  const run = async () => {
    const api = await import("/node_modules/preflight-wasm/browser.js");
    const { answers } = await import("/answers.mjs");
    return JSON.stringify(answers(api, await api.load(), await (await fetch("/cases.json")).json()));
  };
  console.log(await page.evaluate(run));
} finally {
  await browser.close();
}
