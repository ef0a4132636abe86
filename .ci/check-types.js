// Run `tsc --checkJs`. It also reports on an excluded file that a checked one imports, so those errors are dropped.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { unchecked } from "./unchecked.js";

/** @param {string} error */
function isExcused(error) {
  // After a syntax error (TS1xxx) tsc checks no types in any file, so that is never excused.
  if (/: error TS1\d{3}:/.test(error)) return false;
  return unchecked.some((path) => error.startsWith(`${path}(`) || error.startsWith(`${path}/`));
}

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const run = spawnSync(process.execPath, [tsc, "--checkJs", "--pretty", "false"], { encoding: "utf8" });
const errors = run.stdout.split(/\n(?=\S)/).filter((error) => error.trim());
const counted = errors.filter((error) => !isExcused(error));
const hasCrashed = run.status !== 0 && (errors.length === 0 || run.stderr !== "" || run.error !== undefined);

if (counted.length > 0 || hasCrashed) {
  console.error([...counted, run.stderr, run.error ?? ""].join("\n").trim());
  process.exitCode = 1;
}
