import { chromium } from "playwright-core";

/** Starts the Chromium at a path. No host name resolves in it, so a page can reach only this machine. */
export function launch(executablePath) {
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}
