// Prints the median time of one call into the npm package: node.mjs PACKAGE OP REQUEST_FILE BUDGET_MS
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { medianMilliseconds } from "./measure.mjs";

const [packagePath, op, requestPath, budget] = process.argv.slice(2);
const preflight = await (await import(pathToFileURL(packagePath))).load();
const request = readFileSync(requestPath, "utf8");
process.stdout.write(`${await medianMilliseconds(Number(budget), () => preflight.call(op, request))}ms`);
